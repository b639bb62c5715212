import type { ShardGroup } from '#proto/internal/state.js';
import { isAssigned, primaryOf } from '#shared/cluster/shards.js';
import type { AllocationStatus } from '../allocation/copies.js';

const PASSING: readonly string[] = [
  'no_attempt',
  'deciders_throttled',
  'fetching_shard_data',
] satisfies AllocationStatus[];

/** Whether the shard has no primary, and none is on its way. */
export function isMissing(group: ShardGroup): boolean {
  const primary = primaryOf(group);
  return !isAssigned(primary) && !PASSING.includes(primary.unassigned?.allocationStatus ?? '');
}
