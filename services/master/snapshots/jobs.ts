// What jobs do to the cluster state.
import { type SnapshotJob, SnapshotJobOutcome } from '#proto/internal/snapshot_jobs.js';
import type { ClusterState } from '#proto/internal/state.js';
import type { SnapshotInfo } from '#proto/v1/snapshots.js';
import { toFailure } from '#shared/errors/error.js';
import { concurrentExecution, snapshotError } from '#shared/repository/errors.js';

const JOBS_MAX = 1000;
/** Callers read an outcome as soon as it appears. */
const OUTCOMES_KEPT = 64;

export function jobsOf(state: ClusterState, repository: string): SnapshotJob[] {
  return [...state.snapshotJobs.values()].filter((job) => job.repository === repository);
}

/** Those that are being taken or cloned, or wait for their turn. */
export function runningSnapshots(state: ClusterState, repository: string): SnapshotInfo[] {
  return jobsOf(state, repository).flatMap(({ snapshot }) => snapshot ?? []);
}

export function isBeingDeleted(state: ClusterState, snapshotUuid: string): boolean {
  return [...state.snapshotJobs.values()].some(({ purge }) => purge?.snapshotUuids.includes(snapshotUuid));
}

export function withJob(state: ClusterState, job: SnapshotJob): ClusterState {
  if (state.snapshotJobs.size >= JOBS_MAX && !state.snapshotJobs.has(job.id) && job.purge === undefined) {
    throw concurrentExecution(job.repository, `[${JOBS_MAX}] snapshot operations are under way already`);
  }
  return { ...state, snapshotJobs: new Map(state.snapshotJobs).set(job.id, job) };
}

/** An aborted job has its outcome already. */
export function endJob(state: ClusterState, id: string, outcome: SnapshotJobOutcome): ClusterState {
  const snapshotJobs = new Map(state.snapshotJobs);
  if (!snapshotJobs.delete(id)) return state;
  const snapshotOutcomes = new Map([...state.snapshotOutcomes].slice(1 - OUTCOMES_KEPT)).set(id, outcome);
  return { ...state, snapshotJobs, snapshotOutcomes };
}

export function abortSnapshot(state: ClusterState, { uuid, repository, name }: SnapshotInfo): ClusterState {
  const failure = toFailure(snapshotError(repository, name, 'Snapshot was aborted by deletion'));
  return endJob(state, uuid, SnapshotJobOutcome.create({ failure }));
}
