import type { IndexStatsResponse } from '#proto/v1/indices.js';
import type { RecoveryStats, ShardStats } from '#proto/v1/shards.js';
import type { Params } from '../route.js';
import { formatPercent, percentOf } from './quantities.js';
import { isRecovering } from './shard-figures.js';

/** A copy with its latest recovery, finished or not. */
export type Recovery = ShardStats & { readonly recovery: RecoveryStats };

/** Reads `?active_only`, and returns what picks the recoveries to show. */
export function readRecoveryFilter(params: Params): (stats: IndexStatsResponse) => Recovery[] {
  const activeOnly = params.boolean('active_only');
  return ({ shards }) =>
    shards.filter((copy): copy is Recovery => copy.recovery !== undefined && (!activeOnly || isRecovering(copy)));
}

export function durationMsOf(recovery: RecoveryStats): number {
  return Math.max(0, (recovery.stopTimeMs ?? Date.now()) - recovery.startTimeMs);
}

export function filesProgressOf({ filesTotal, filesReused, filesRecovered }: RecoveryStats): string {
  return progress(filesTotal, filesReused, filesRecovered);
}

export function bytesProgressOf({ bytesTotal, bytesReused, bytesRecovered }: RecoveryStats): string {
  return progress(bytesTotal, bytesReused, bytesRecovered);
}

/** Operations stream in, so their number is known only at the end. Until then it is -1, as in Elasticsearch. */
export function operationsOf(recovery: RecoveryStats): { total: number; percent: string } {
  const isDone = recovery.stage === 'DONE';
  return { total: isDone ? recovery.operationsRecovered : -1, percent: formatPercent(isDone ? 100 : -1) };
}

function progress(total: number, reused: number, recovered: number): string {
  return formatPercent(percentOf(recovered, total - reused, total === 0 ? 0 : 100));
}
