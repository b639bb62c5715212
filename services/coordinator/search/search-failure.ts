import type { ShardCounts, ShardFailure } from '#proto/v1/common.js';
import { cancelled } from '#shared/errors/common.js';
import { hasType, PleiadError, toFailure } from '#shared/errors/error.js';
import type { Cancellation } from '#shared/rpc/service.js';
import type { ShardRefusal } from '../read/shard-reader.js';

/** What a search must reach to be answered. */
export interface Standard {
  readonly shardCount: number;
  readonly allowsPartial: boolean;
  readonly cancellation: Cancellation | undefined;
}

/** Throws unless the search can be answered without the shards that refused. */
export function checkRefusals(phase: string, refusals: readonly ShardRefusal[], standard: Standard): void {
  if (standard.cancellation?.cancelled) throw cancelled();
  if (refusals.length === 0) return;
  // Shards are the first to parse the query, but bad syntax is no failure of theirs.
  const syntax = refusals.find(({ error }) => hasType(error, 'parsing_exception', 'x_content_parse_exception'));
  if (syntax !== undefined) throw syntax.error;

  const haveAllFailed = refusals.length === standard.shardCount;
  if (!haveAllFailed && standard.allowsPartial) return;
  const cause = (refusals.find(({ error }) => error.status >= 500) ?? refusals[0]).error;
  const reason = haveAllFailed ? 'all shards failed' : 'Partial shards failure';
  throw new PleiadError(cause.status, 'search_phase_execution_exception', reason, {
    details: { phase },
    cause,
    failedShards: refusals.map(toShardFailure),
  });
}

export function countShards(total: number, skipped: number, refusals: readonly ShardRefusal[]): ShardCounts {
  const failed = refusals.length;
  return { total, successful: total - failed, skipped, failed, failures: refusals.map(toShardFailure) };
}

export function toShardFailure({ shard: { index, shard }, node, error }: ShardRefusal): ShardFailure {
  return { index, shard, node: node?.id ?? '', reason: toFailure(error) };
}

export function timeExceeded(): PleiadError {
  return new PleiadError(504, 'search_timeout_exception', 'Time exceeded, and partial results are not allowed');
}
