// The jobs that make a snapshot. Its blobs are durable before its manifest, and that before the root that names it.
import assert from 'node:assert';
import type { RepositoryRoot } from '#proto/internal/repository.js';
import type { ShardSnapshot, SnapshotJob, SnapshotJob_Take } from '#proto/internal/snapshot_jobs.js';
import { ClusterState, type ShardId } from '#proto/internal/state.js';
import { type SnapshotInfo, SnapshotState } from '#proto/v1/snapshots.js';
import { indexNotFound } from '#shared/errors/common.js';
import { rivalWriter, snapshotError } from '#shared/repository/errors.js';
import type { OpenRepository } from '#shared/repository/repository.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { JobRun } from './context.js';
import { updateRoot } from './root-update.js';
import { storedState } from './selection.js';
import { failed, takeShard } from './take-shard.js';

const CONCURRENT_SHARDS_MAX = 256;
const CONCURRENT_READS_MAX = 8;

export async function takeSnapshot(run: JobRun): Promise<void> {
  if (!(await begin(run))) return;
  const errors: unknown[] = [];
  // Even an aborted run waits for each shard, so that the purge that follows finds all that they wrote.
  await boundedMap(pendingShards(takeOf(run.current().job)), CONCURRENT_SHARDS_MAX, (shard) =>
    takeAndRecord(run, shard).catch((error: unknown) => errors.push(error)),
  );
  if (errors.length > 0) throw errors[0];

  // Mappings only grow, so those of this state cover every document in the shards.
  const { state, job } = run.current();
  const { indices, shards } = takeOf(job);
  const isAlive = (name: string): boolean => state.indices.get(name)?.uuid === indices.get(name)?.uuid;
  const complete = await boundedMap(shards, CONCURRENT_READS_MAX, async (shard) => {
    const { status } = shard;
    if (status === undefined || isAlive(status.index)) return withBlobs(run.repository, shard);
    return failed(status, status.nodeId, indexNotFound(status.index, 'the index was deleted'));
  });
  await publish(run, { ...snapshotOf(job), indices: [...indices.keys()].filter(isAlive) }, state, complete);
}

/** A clone is only a new manifest. */
export async function cloneSnapshot(run: JobRun, sourceUuid: string): Promise<void> {
  if (!(await begin(run))) return;
  const snapshot = snapshotOf(run.current().job);
  if (!(await run.repository.readRoot()).snapshots.some(({ uuid }) => uuid === sourceUuid)) {
    throw snapshotError(snapshot.repository, snapshot.name, 'the source of the clone was deleted');
  }
  const { state = ClusterState.create(), shards } = await run.repository.readManifest(sourceUuid);
  const wanted = shards.filter(({ status }) => snapshot.indices.includes(status?.index ?? ''));
  await publish(run, snapshot, state, wanted.map(asShared));
}

export function pendingShards({ indices, shards }: SnapshotJob_Take): ShardId[] {
  const recorded = new Set(shards.map(({ status }) => `${status?.index}/${status?.shard}`));
  return [...indices]
    .flatMap(([index, { uuid, shardCount }]) =>
      Array.from({ length: shardCount }, (_, shard) => ({ index, indexUuid: uuid, shard })),
    )
    .filter(({ index, shard }) => !recorded.has(`${index}/${shard}`));
}

/** Notes which root the snapshot builds on. Resolves to false if an earlier leader has published it already. */
async function begin(run: JobRun): Promise<boolean> {
  const root = await run.repository.readRoot();
  if (isIn(root, run.current().job.id)) return false;
  await run.update((job) => ({ ...job, baseGeneration: job.baseGeneration ?? root.generation }));
  return true;
}

function isIn({ snapshots }: RepositoryRoot, snapshotUuid: string): boolean {
  return snapshots.some(({ uuid }) => uuid === snapshotUuid);
}

async function takeAndRecord(run: JobRun, shard: ShardId): Promise<void> {
  const taken = await takeShard(run, shard);
  await run.update((job) => ({ ...job, take: { ...takeOf(job), shards: [...takeOf(job).shards, taken] } }));
}

/** Reading the commit back also shows that the data node wrote to the same place. */
async function withBlobs(repository: OpenRepository, shard: ShardSnapshot): Promise<ShardSnapshot> {
  if (shard.commit === '') return shard;
  const { segments } = await repository.decodeCommit(await repository.readBlob(shard.commit), shard.commit);
  return { ...shard, blobs: [shard.commit, ...segments.flatMap(({ blobs }) => blobs)] };
}

function asShared(shard: ShardSnapshot): ShardSnapshot {
  return { ...shard, status: shard.status && { ...shard.status, incrementalFiles: 0, incrementalBytes: 0 } };
}

async function publish(
  run: JobRun,
  started: SnapshotInfo,
  source: ClusterState,
  shards: ShardSnapshot[],
): Promise<void> {
  const state = storedState(source, started);
  const failures = shards.flatMap(({ status }) =>
    status?.failure ? [{ index: status.index, shard: status.shard, node: status.nodeId, reason: status.failure }] : [],
  );
  const snapshot: SnapshotInfo = {
    ...started,
    state: failures.length === 0 ? SnapshotState.SUCCESS : SnapshotState.PARTIAL,
    dataStreams: [...state.dataStreams.keys()],
    endTimeMs: Math.max(started.startTimeMs, run.runtime.clock.now()),
    totalShards: shards.length,
    successfulShards: shards.length - failures.length,
    failures,
  };
  await run.repository.writeManifest(snapshot.uuid, { state, shards });
  await updateRoot(run, (root) => {
    // Whoever else has written a root may have taken this snapshot's blobs for leftovers, and removed them.
    if (root.generation !== run.current().job.baseGeneration && !isIn(root, snapshot.uuid)) {
      throw rivalWriter(snapshot.repository);
    }
    return {
      ...root,
      snapshots: [...root.snapshots.filter(({ uuid }) => uuid !== snapshot.uuid), snapshot],
      blobs: [...new Set([...root.blobs, ...shards.flatMap(({ blobs }) => blobs)])],
    };
  });
}

function takeOf({ take }: SnapshotJob): SnapshotJob_Take {
  assert(take !== undefined, 'the job takes no snapshot');
  return take;
}

function snapshotOf({ snapshot }: SnapshotJob): SnapshotInfo {
  assert(snapshot !== undefined, 'the job makes no snapshot');
  return snapshot;
}
