import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { runningRestores } from '#shared/cluster/restores.js';
import { PleiadError } from '#shared/errors/error.js';
import { jobsOf } from './jobs.js';

/** Throws if a snapshot that must be whole still needs the index. */
export function checkNotSnapshotting(state: ClusterState, { name, uuid }: IndexState): void {
  const jobs = [...state.snapshotJobs.values()];
  if (!jobs.some(({ take }) => take?.partial === false && take.indices.get(name)?.uuid === uuid)) return;
  const reason =
    `Cannot delete indices that are being snapshotted: [[${name}/${uuid}]]. ` +
    'Try again after snapshot finishes or cancel the currently running snapshot.';
  throw new PleiadError(400, 'snapshot_in_progress_exception', reason);
}

export function checkRepositoryIdle(state: ClusterState, name: string): void {
  if (jobsOf(state, name).length === 0 && !runningRestores(state).some(({ repository }) => repository === name)) return;
  const reason = `[${name}] trying to modify or unregister repository that is currently used`;
  throw new PleiadError(409, 'repository_conflict_exception', reason);
}
