import {
  CopyState,
  RecoverySource,
  type ClusterState,
  type IndexState,
  type ShardCopy,
} from '#proto/internal/state.js';
import type { ShardStats } from '#proto/v1/shards.js';
import { formatInstant } from './quantities.js';

/** A copy, with the shard that it is a copy of. */
export interface PlacedCopy {
  readonly index: string;
  readonly shard: number;
  readonly copy: ShardCopy;
}

export function copiesOf(indices: Iterable<IndexState>): PlacedCopy[] {
  return [...indices].flatMap(({ name, shards }) =>
    shards.flatMap((group, shard) => group.copies.map((copy) => ({ index: name, shard, copy }))),
  );
}

export function renderCopy({ index, shard, copy }: PlacedCopy): object {
  const { unassigned } = copy;
  const awaitsRecovery = copy.state === CopyState.UNASSIGNED || copy.state === CopyState.INITIALIZING;
  return {
    ...renderWhereabouts(copy),
    shard,
    index,
    recovery_source: awaitsRecovery && copy.recoverySource ? { type: RecoverySource[copy.recoverySource] } : undefined,
    allocation_id: copy.allocationId ? { id: copy.allocationId } : undefined,
    unassigned_info: unassigned && {
      reason: unassigned.reason,
      at: formatInstant(unassigned.atMs),
      failed_attempts: unassigned.failedAttempts || undefined,
      delayed: unassigned.delayed,
      last_node: unassigned.lastNodeId || undefined,
      details: unassigned.details || undefined,
      allocation_status: unassigned.allocationStatus || 'no_attempt',
    },
  };
}

/** The `routing` of a copy that has reported. Undefined if the copy has left the cluster state since. */
export function renderRoutingOf(stats: ShardStats, state: ClusterState): object | undefined {
  const copy = state.indices
    .get(stats.index)
    ?.shards[stats.shard]?.copies.find(({ nodeId }) => nodeId === stats.nodeId);
  return copy && renderWhereabouts(copy);
}

function renderWhereabouts(copy: ShardCopy): object {
  return {
    state: CopyState[copy.state],
    primary: copy.primary,
    node: copy.nodeId || null,
    relocating_node: copy.relocatingNodeId || null,
  };
}
