import type { Failure, ShardCounts } from '#proto/v1/common.js';
import { isActive, isRelocationTarget } from '#shared/cluster/shards.js';
import type { SelectedCopy } from './select.js';

/** A copy is `absent` if it is unassigned, or no longer or not yet where the state says. That is no failure. */
export type CopyOutcome = 'done' | 'absent' | Failure;

/** `outcomes` has one for each of `copies`. Only active copies succeed or fail, and one that is moving counts once. */
export function countOutcomes(copies: readonly SelectedCopy[], outcomes: readonly CopyOutcome[]): ShardCounts {
  const counts: ShardCounts = { total: 0, successful: 0, skipped: 0, failed: 0, failures: [] };
  copies.forEach(({ shard, copy }, i) => {
    const outcome = outcomes[i];
    if (!isRelocationTarget(copy)) counts.total++;
    if (!isActive(copy) || outcome === 'absent') return;
    if (outcome === 'done') counts.successful++;
    else counts.failures.push({ index: shard.index, shard: shard.shard, node: copy.nodeId, reason: outcome });
  });
  return { ...counts, failed: counts.failures.length };
}
