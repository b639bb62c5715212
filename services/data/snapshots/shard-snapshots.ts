import type { StoredSegment } from '#proto/internal/repository.js';
import type { ShardSnapshot } from '#proto/internal/snapshot_jobs.js';
import type { RunningShardsRequest, RunningShardsResponse, SnapshotShardRequest } from '#proto/internal/snapshots.js';
import type { Commit } from '#proto/internal/storage.js';
import { ShardSnapshotStage, ShardSnapshotStatus } from '#proto/v1/snapshots.js';
import { cancelled } from '#shared/errors/common.js';
import { repositoryNamed } from '#shared/repository/names.js';
import { commonSettings } from '#shared/repository/settings.js';
import type { Call } from '#shared/rpc/service.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { DataContext } from '../context.js';
import type { ShardContext } from '../shard/shard-context.js';
import type { Shards } from '../shards.js';
import { BlobWriter, LANES, type Piece } from './blob-writer.js';
import { piecesOf } from './pieces.js';

/** This node's part in one snapshot. */
interface Share {
  readonly writer: Promise<BlobWriter>;
  readonly running: Set<ShardSnapshotStatus>;
}

/** Writes this node's primaries to repositories, as the leader asks. */
export class ShardSnapshots {
  /** By job id. */
  private readonly shares = new Map<string, Share>();
  private isClosed = false;

  constructor(
    private readonly context: DataContext,
    private readonly shards: Shards,
  ) {}

  async snapshotShard({ target, jobId }: SnapshotShardRequest, call?: Call): Promise<ShardSnapshot> {
    const { runtime, view, holds } = this.context;
    const shard = await this.shards.find(target);
    const isWanted = (): boolean =>
      view.state.snapshotJobs.has(jobId) && !call?.cancellation?.cancelled && !this.isClosed;
    const status = ShardSnapshotStatus.create({
      ...shard.id,
      stage: ShardSnapshotStage.STARTED,
      nodeId: view.localNode.id,
      startTimeMs: runtime.clock.now(),
    });

    const { flusher } = shard.activeEngine();
    await flusher.flush(false);
    const commit = await flusher.holdCommit();
    try {
      const blob = await this.takePart(jobId, status, (writer) =>
        store(shard.context, commit, writer, status, isWanted),
      );
      return { status: { ...this.timed(status), stage: ShardSnapshotStage.DONE }, commit: blob, blobs: [] };
    } finally {
      holds.release(commit.segments.map(({ file }) => file));
    }
  }

  async runningShards({ jobId }: RunningShardsRequest): Promise<RunningShardsResponse> {
    return { shards: [...(this.shares.get(jobId)?.running ?? [])].map((status) => this.timed(status)) };
  }

  close(): void {
    this.isClosed = true;
  }

  private async takePart(
    jobId: string,
    status: ShardSnapshotStatus,
    work: (writer: BlobWriter) => Promise<string>,
  ): Promise<string> {
    const share = this.shares.get(jobId) ?? { writer: this.openWriter(jobId), running: new Set() };
    this.shares.set(jobId, share);
    share.running.add(status);
    try {
      return await work(await share.writer);
    } finally {
      share.running.delete(status);
      if (share.running.size === 0) this.shares.delete(jobId);
    }
  }

  private async openWriter(jobId: string): Promise<BlobWriter> {
    const { view, repositories, runtime } = this.context;
    const job = view.state.snapshotJobs.get(jobId);
    if (job === undefined) throw cancelled();
    const repository = await repositories.open(repositoryNamed(view.state, job.repository));
    return new BlobWriter(repository, (await repository.readRoot()).blobs, jobId, runtime.clock);
  }

  private timed(status: ShardSnapshotStatus): ShardSnapshotStatus {
    return { ...status, timeMs: Math.max(0, this.context.runtime.clock.now() - status.startTimeMs) };
  }
}

/** Writes the segments, and then the commit that names them. Resolves to the commit's blob. */
async function store(
  shard: ShardContext,
  { seqNo, terms, segments }: Commit,
  writer: BlobWriter,
  status: ShardSnapshotStatus,
  isWanted: () => boolean,
): Promise<string> {
  const { repository } = writer;
  const pieces = piecesOf(shard, segments, repository.settings.get(commonSettings.chunkBytes));
  const count = ({ sizeBytes }: Piece): void => {
    status.totalFiles++;
    status.totalBytes += sizeBytes;
  };
  pieces.flat().forEach(count);
  const blobs = await putAll(writer, pieces.flat(), status, isWanted);
  const stored = segments.map((segment, i): StoredSegment => ({
    segment: { ...segment, file: 0 },
    blobs: blobs.splice(0, pieces[i].length),
  }));

  const bytes = await repository.encodeCommit({ seqNo, terms, segments: stored });
  const commit = { sizeBytes: bytes.length, read: async () => bytes };
  count(commit);
  return writer.put(commit, status, isWanted);
}

/** After a failure it waits for the pieces under way, so that none is read once its file has been released. */
async function putAll(
  writer: BlobWriter,
  pieces: readonly Piece[],
  status: ShardSnapshotStatus,
  isWanted: () => boolean,
): Promise<string[]> {
  const failures: unknown[] = [];
  const blobs = await boundedMap(pieces, LANES, async (piece) => {
    try {
      return failures.length === 0 ? await writer.put(piece, status, isWanted) : '';
    } catch (error) {
      failures.push(error);
      return '';
    }
  });
  if (failures.length > 0) throw failures[0];
  return blobs;
}
