// A restore has no record of its own: it is the primaries that have yet to start from a snapshot.
import type { SnapshotOrigin } from '#proto/internal/snapshot_jobs.js';
import { type ClusterState, type IndexState, RecoverySource, type ShardCopy } from '#proto/internal/state.js';
import { isAssigned, primaryOf } from './shards.js';

/** `failed` could not be read from the repository, and `unplaced` has no node that may take it. */
export type RestoreStage = 'running' | 'failed' | 'unplaced' | 'done';

export function restoreStageOf(copy: ShardCopy): RestoreStage {
  if (copy.recoverySource !== RecoverySource.SNAPSHOT) return 'done';
  if (isAssigned(copy)) return 'running';
  if ((copy.unassigned?.failedAttempts ?? 0) > 0) return 'failed';
  return copy.unassigned?.allocationStatus === 'deciders_no' ? 'unplaced' : 'running';
}

export function isRestoring({ shards }: IndexState): boolean {
  return shards.some((group) => restoreStageOf(primaryOf(group)) === 'running');
}

export function runningRestores(state: ClusterState): SnapshotOrigin[] {
  return [...state.indices.values()].filter(isRestoring).flatMap(({ origin }) => origin?.snapshot ?? []);
}

export function indicesOfRestore(state: ClusterState, restoreId: string): IndexState[] {
  return [...state.indices.values()].filter(({ origin }) => origin?.snapshot?.restoreId === restoreId);
}
