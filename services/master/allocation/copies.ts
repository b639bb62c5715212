// The forms that a shard copy takes.
import { CopyState, RecoverySource, type ShardCopy, type UnassignedInfo } from '#proto/internal/state.js';

/** Why a copy has no node. The reasons are wire format. */
export interface Cause {
  readonly reason:
    | 'INDEX_CREATED'
    | 'NEW_INDEX_RESTORED'
    | 'REPLICA_ADDED'
    | 'NODE_LEFT'
    | 'ALLOCATION_FAILED'
    | 'PRIMARY_FAILED'
    | 'REINITIALIZED'
    | 'REROUTE_CANCELLED';
  readonly atMs: number;
  readonly details?: string;
}

/** Why the last attempt left a copy unassigned. Wire format. */
export type AllocationStatus =
  | 'no_attempt'
  | 'deciders_no'
  | 'deciders_throttled'
  | 'delayed_allocation'
  | 'fetching_shard_data'
  | 'no_valid_shard_copy';

/** A replica without a node: a new one, or what remains of `previous`. */
export function unassignedReplica({ reason, atMs, details = '' }: Cause, previous?: ShardCopy): ShardCopy {
  const failedAttempts = reason === 'ALLOCATION_FAILED' ? (previous?.unassigned?.failedAttempts ?? 0) + 1 : 0;
  return {
    primary: false,
    state: CopyState.UNASSIGNED,
    nodeId: '',
    allocationId: '',
    relocatingNodeId: '',
    recoverySource: RecoverySource.PEER,
    unassigned: {
      reason,
      atMs,
      details,
      failedAttempts,
      delayed: reason === 'NODE_LEFT' || failedAttempts > 1,
      lastNodeId: previous?.nodeId ?? '',
      allocationStatus: 'no_attempt',
    },
  };
}

export function unassignedPrimary(cause: Cause, inSync: readonly string[], previous?: ShardCopy): ShardCopy {
  // A shard that has never started tries its first source again.
  const firstSource = previous?.recoverySource ?? RecoverySource.EMPTY_STORE;
  const recoverySource = inSync.length === 0 ? firstSource : RecoverySource.EXISTING_STORE;
  return { ...unassignedReplica(cause, previous), primary: true, recoverySource, newHistory: previous?.newHistory };
}

export function initializing(copy: ShardCopy, nodeId: string, allocationId: string): ShardCopy {
  return { ...withInfo(copy, { delayed: false }), state: CopyState.INITIALIZING, nodeId, allocationId };
}

export function relocationTarget(source: ShardCopy, nodeId: string, allocationId: string): ShardCopy {
  return {
    primary: false,
    state: CopyState.INITIALIZING,
    nodeId,
    allocationId,
    relocatingNodeId: source.nodeId,
    recoverySource: RecoverySource.PEER,
    unassigned: undefined,
  };
}

export function started({ nodeId, allocationId }: ShardCopy, primary: boolean): ShardCopy {
  return {
    primary,
    state: CopyState.STARTED,
    nodeId,
    allocationId,
    relocatingNodeId: '',
    recoverySource: RecoverySource.UNSPECIFIED,
    unassigned: undefined,
  };
}

export function withInfo(copy: ShardCopy, changes: Partial<UnassignedInfo>): ShardCopy {
  return { ...copy, unassigned: copy.unassigned && { ...copy.unassigned, ...changes } };
}
