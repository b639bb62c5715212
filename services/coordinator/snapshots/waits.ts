// A caller watches its own view for the end of a job or a restore, which outlasts a change of leader.
import type { SnapshotJobOutcome } from '#proto/internal/snapshot_jobs.js';
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { ShardCounts } from '#proto/v1/common.js';
import type { RestoreSnapshotRequest } from '#proto/v1/snapshots.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import { indicesOfRestore, isRestoring, restoreStageOf } from '#shared/cluster/restores.js';
import { primaryOf } from '#shared/cluster/shards.js';
import { cancelled } from '#shared/errors/common.js';
import { fromFailure, PleiadError } from '#shared/errors/error.js';
import { restoreError } from '#shared/repository/errors.js';
import type { Call } from '#shared/rpc/service.js';

/** How soon a wait notices that its caller has gone. */
const REVIEW_MS = 1000;
const FAILURES_SHOWN_MAX = 10;

/** Throws the job's failure, if it has one. */
export async function awaitJob(view: ClusterView, id: string, call: Call | undefined): Promise<SnapshotJobOutcome> {
  await awaitState(view, (state) => !state.snapshotJobs.has(id), call);
  const outcome = view.state.snapshotOutcomes.get(id);
  if (outcome === undefined) {
    const reason = 'the operation has ended, but this node did not hear how: list the snapshots to see';
    throw new PleiadError(500, 'snapshot_exception', reason);
  }
  if (outcome.failure !== undefined) throw fromFailure(outcome.failure);
  return outcome;
}

/** A primary that has no node to go to, or whose index was deleted meanwhile, counts as failed. */
export async function awaitRestore(
  view: ClusterView,
  id: string,
  { repository, snapshot }: RestoreSnapshotRequest,
  call: Call | undefined,
): Promise<ShardCounts> {
  const total = indicesOfRestore(view.state, id).reduce((sum, { shards }) => sum + shards.length, 0);
  await awaitState(view, (state) => !indicesOfRestore(state, id).some(isRestoring), call);
  const indices = indicesOfRestore(view.state, id);
  const failures = indices.flatMap(failuresOf).slice(0, FAILURES_SHOWN_MAX);
  if (failures.length > 0) throw restoreError(repository, snapshot, `cannot restore ${failures.join('; ')}`);
  const isRestored = (index: IndexState, shard: number): boolean =>
    index.origin?.snapshot?.commits[shard] !== '' && restoreStageOf(primaryOf(index.shards[shard])) === 'done';
  const successful = indices.flatMap((index) => index.shards.filter((_, shard) => isRestored(index, shard))).length;
  return ShardCounts.create({ total, successful, failed: total - successful });
}

function failuresOf({ name, shards }: IndexState): string[] {
  return shards
    .map(primaryOf)
    .flatMap((copy, shard) =>
      restoreStageOf(copy) === 'failed' ? `[${name}][${shard}]: ${copy.unassigned?.details}` : [],
    );
}

async function awaitState(
  view: ClusterView,
  holds: (state: ClusterState) => boolean,
  call: Call | undefined,
): Promise<void> {
  while (!(await view.until(holds, REVIEW_MS))) {
    if (call?.cancellation?.cancelled) throw cancelled();
  }
}
