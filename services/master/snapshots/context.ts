import type { SnapshotJob } from '#proto/internal/snapshot_jobs.js';
import type { ClusterState } from '#proto/internal/state.js';
import type { Repositories } from '#shared/repository/repositories.js';
import type { OpenRepository } from '#shared/repository/repository.js';
import type { Cancellation } from '#shared/rpc/service.js';
import type { MasterContext } from '../context.js';

export interface SnapshotContext extends MasterContext {
  readonly repositories: Repositories;
}

/** One leader's turn at a job. Once the job is aborted or that leadership ends, `current` and `update` throw. */
export interface JobRun extends SnapshotContext {
  readonly repository: OpenRepository;
  /** Of the leadership. An aborted job's calls are left to end, so that nothing is written after its purge. */
  readonly cancellation: Cancellation;
  current(): { state: ClusterState; job: SnapshotJob };
  update(change: (job: SnapshotJob) => SnapshotJob): Promise<void>;
}
