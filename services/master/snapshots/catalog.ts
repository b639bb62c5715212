// Reports on the snapshots of repositories, finished or not.
import type { SnapshotJob_Take } from '#proto/internal/snapshot_jobs.js';
import { ShardSnapshotServiceDefinition } from '#proto/internal/snapshots.js';
import type { ClusterState } from '#proto/internal/state.js';
import {
  type GetSnapshotsRequest,
  ShardSnapshotStage,
  ShardSnapshotStatus,
  type SnapshotInfo,
  SnapshotState,
  type SnapshotStatus,
} from '#proto/v1/snapshots.js';
import { nodesWithRole } from '#shared/cluster/state.js';
import { snapshotMissing } from '#shared/repository/errors.js';
import { repositoryNamed, selectByName, selectRepositories } from '#shared/repository/names.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import { leadingState } from '../commit.js';
import { contentsOf } from './admissions.js';
import type { SnapshotContext } from './context.js';
import { runningSnapshots } from './jobs.js';
import { pendingShards } from './take.js';

const CURRENT = '_current';
const CONCURRENT_CALLS_MAX = 16;
const PROGRESS_TIMEOUT_MS = 5000;

export async function findSnapshots(
  context: SnapshotContext,
  state: ClusterState,
  request: GetSnapshotsRequest,
): Promise<SnapshotInfo[]> {
  const repositories = selectRepositories(state, request.repositories);
  const running = repositories.flatMap(({ name }) => runningSnapshots(state, name));
  const expressions = request.snapshots.filter((name) => name !== CURRENT);
  if (expressions.length === 0) return running;

  const contents = await boundedMap(repositories, CONCURRENT_CALLS_MAX, (each) => contentsOf(context, state, each));
  const all = contents.flatMap((each) => [...each.finished, ...each.running]);
  const named = selectByName(all, expressions, (name) => {
    if (!request.ignoreUnavailable) throw snapshotMissing(request.repositories.join(), name);
  });
  const current = request.snapshots.includes(CURRENT) ? contents.flatMap((each) => each.running) : [];
  return [...new Set([...named, ...current])].sort((a, b) => a.startTimeMs - b.startTimeMs);
}

export async function findStatuses(context: SnapshotContext, request: GetSnapshotsRequest): Promise<SnapshotStatus[]> {
  const state = leadingState(context);
  return boundedMap(await findSnapshots(context, state, request), CONCURRENT_CALLS_MAX, async (snapshot) => {
    const shards = await shardsOf(context, state, snapshot);
    return { snapshot, shards: shards.sort((a, b) => a.shard - b.shard) };
  });
}

async function shardsOf(
  context: SnapshotContext,
  state: ClusterState,
  snapshot: SnapshotInfo,
): Promise<ShardSnapshotStatus[]> {
  if (snapshot.state === SnapshotState.IN_PROGRESS) {
    const take = state.snapshotJobs.get(snapshot.uuid)?.take;
    return take === undefined ? [] : progressOf(context, state, snapshot.uuid, take);
  }
  const repository = await context.repositories.open(repositoryNamed(state, snapshot.repository));
  return (await repository.readManifest(snapshot.uuid)).shards.flatMap(({ status }) => status ?? []);
}

/** The shards of a node that does not answer are shown as not started. */
async function progressOf(
  { transport }: SnapshotContext,
  state: ClusterState,
  jobId: string,
  take: SnapshotJob_Take,
): Promise<ShardSnapshotStatus[]> {
  const answers = await boundedMap(nodesWithRole(state, 'data'), CONCURRENT_CALLS_MAX, ({ transportAddress }) =>
    transport
      .connect(ShardSnapshotServiceDefinition, transportAddress)
      .runningShards({ jobId }, { timeoutMs: PROGRESS_TIMEOUT_MS })
      .catch(() => ({ shards: [] })),
  );
  const running = answers.flatMap(({ shards }) => shards);
  const pending = pendingShards(take).map(
    ({ index, shard }) =>
      running.find((each) => each.index === index && each.shard === shard) ??
      ShardSnapshotStatus.create({ index, shard, stage: ShardSnapshotStage.INIT }),
  );
  return [...take.shards.flatMap(({ status }) => status ?? []), ...pending];
}
