import type { Commit } from '#proto/internal/storage.js';
import { shardNotAvailable } from '#shared/errors/common.js';
import { hasType } from '#shared/errors/error.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { deferred, Serial } from '#shared/runtime/serial.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { Engine } from './engine.js';
import { type ShardContext, shardName } from './shard-context.js';
import type { ShardFolder } from './shard-folder.js';
import { type Snapshot, toCommitted } from './snapshot.js';

const FLUSH_INTERVAL_MS = 30 * 60_000;
const CHECKPOINT_WAIT_MS = 30_000;
/** Segments that were merged away stay on disk for the commit's sake, until they are this share of it. */
const DEAD_SHARE_MAX = 0.25;

/** What is remembered of the last commit. */
export interface CommitSummary extends Pick<Commit, 'id' | 'generation' | 'historyId' | 'seqNo'> {
  readonly docs: number;
  /** The size of each segment, by its file. */
  readonly files: ReadonlyMap<number, number>;
}

/** What a primary adds to a flush. */
export interface FlushPartner {
  /** Hurries the global checkpoint on to `seqNo`. */
  secure(seqNo: number): void;
  /** The first operation that some other copy still has to be sent. */
  neededSeqNo(): number;
}

/**
 * Writes a shard copy's commits. A commit waits until the global checkpoint covers it, so there is only ever one, and
 * no change of primary can reach back behind it.
 */
export class Flusher {
  committed: CommitSummary;
  partner: FlushPartner | undefined;
  private readonly serial = new Serial();
  private pending = 0;
  private timer: Timer | undefined;
  private isClosed = false;

  constructor(
    private readonly shard: ShardContext,
    private readonly engine: Engine,
    private readonly folder: ShardFolder,
    commit: Commit,
  ) {
    this.committed = summaryOf(commit);
  }

  get isFlushing(): boolean {
    return this.pending > 0;
  }

  /** A flush that a client asks for is counted even if it finds nothing to commit, and frees merged-away segments before it ends. */
  async flushAsAsked(force: boolean): Promise<void> {
    if (!(await this.flush(force))) this.shard.activity.meters.flushes.add(1, 0);
    await this.shard.store.reclaimNow();
  }

  /** Resolves to whether there was a commit. */
  flush(force: boolean, waitMs = CHECKPOINT_WAIT_MS): Promise<boolean> {
    this.pending++;
    const flushed = this.serial.run(async () => {
      const commits = force || this.isStale();
      if (commits) await this.shard.activity.meters.flushes.measure(() => this.commit(waitMs));
      return commits;
    });
    return flushed.finally(() => this.pending--);
  }

  flushIfDue(): void {
    if (this.isClosed || this.isFlushing || !this.isStale()) return;
    const logBytes = this.engine.log.bytesFrom(this.committed.seqNo + 1);
    if (logBytes > this.shard.settings().get(shardSettings.flushThresholdBytes) || this.deadShare() > DEAD_SHARE_MAX) {
      this.flushUnasked();
    } else if (this.timer === undefined) {
      this.timer = this.shard.runtime.clock.after(FLUSH_INTERVAL_MS, () => this.flushUnasked());
    }
  }

  /** The last commit, whose files the caller must release. */
  holdCommit(): Promise<Commit> {
    return this.serial.run(async () => {
      const commit = this.isClosed ? undefined : await this.intactCommit();
      if (commit === undefined) throw shardNotAvailable(`${shardName(this.shard.id)} is closed`);
      this.shard.holds.hold(commit.segments.map(({ file }) => file));
      return commit;
    });
  }

  close(): Promise<void> {
    this.isClosed = true;
    this.timer?.cancel();
    return this.serial.run(() => {});
  }

  /** An open copy has in memory all that its commit says, so it replaces one that is damaged. */
  private async intactCommit(): Promise<Commit | undefined> {
    try {
      const commit = await this.folder.readCommit();
      if (commit !== undefined) return commit;
    } catch (error) {
      if (!hasType(error, 'corrupt_index_exception')) throw error;
    }
    this.shard.runtime.log.warn(`the commit of ${shardName(this.shard.id)} is damaged, and will be written anew`);
    await this.commit(CHECKPOINT_WAIT_MS);
    return this.folder.readCommit();
  }

  private flushUnasked(): void {
    this.shard.activity.counts.periodicFlushes++;
    // Either the copy has been taken out of service, or the other copies are slow and it is worth another try.
    void this.flush(false)
      .catch(() => {})
      .then(() => this.flushIfDue());
  }

  private isStale(): boolean {
    return this.engine.log.maxSeqNo > this.committed.seqNo || this.deadShare() > 0;
  }

  private deadShare(): number {
    const { files } = this.committed;
    let deadBytes = this.folder.sizeBytes;
    for (const { file } of this.engine.segments.current.parts) deadBytes -= files.get(file.id) ?? 0;
    return files.size === 0 ? 0 : deadBytes / this.folder.sizeBytes;
  }

  private async commit(waitMs: number): Promise<void> {
    const { engine } = this;
    this.timer?.cancel();
    this.timer = undefined;
    await this.orFail(() => engine.log.roll());
    await engine.refresh();
    const snapshot = engine.segments.acquire();
    try {
      const commit = this.commitOf(snapshot);
      await this.awaitCheckpoint(commit.seqNo, waitMs);
      await this.orFail(async () => {
        await this.folder.writeCommit(commit);
        this.committed = summaryOf(commit);
        await engine.log.trim(() => Math.min(commit.seqNo + 1, this.partner?.neededSeqNo() ?? Infinity));
      });
    } finally {
      snapshot.release();
    }
  }

  private commitOf({ parts, position: { seqNo, schema } }: Snapshot): Commit {
    const { index, receipts, terms } = this.engine;
    const { clock, random } = this.shard.runtime;
    index.tombstones.sweep(clock.now(), this.shard.settings().get(shardSettings.tombstoneLifeMs));
    return {
      id: random.uuid(),
      generation: this.committed.generation + 1,
      historyId: this.committed.historyId,
      seqNo,
      segments: parts.map(toCommitted),
      terms: terms.upTo(seqNo),
      schema,
      tombstones: index.tombstones.values().filter((tombstone) => tombstone.seqNo <= seqNo),
      receipts: receipts.upTo(seqNo, clock.now()),
    };
  }

  private async awaitCheckpoint(seqNo: number, waitMs: number): Promise<void> {
    const { promise, resolve, reject } = deferred();
    const reason = `${shardName(this.shard.id)} cannot commit, as not all of its copies are known to have caught up`;
    const timer = this.shard.runtime.clock.after(waitMs, () => reject(shardNotAvailable(reason)));
    this.engine.globalCheckpoint.reach(seqNo).then(resolve, reject);
    this.partner?.secure(seqNo);
    await promise.finally(() => timer.cancel());
  }

  private async orFail(write: () => Promise<void>): Promise<void> {
    if (this.isClosed) throw shardNotAvailable(`${shardName(this.shard.id)} is closed`);
    await write().catch((error: unknown) => {
      this.shard.fail(error);
      throw error;
    });
  }
}

function summaryOf({ id, generation, historyId, seqNo, segments }: Commit): CommitSummary {
  const docs = segments.reduce((sum, { docCount, deletedCount }) => sum + docCount - deletedCount, 0);
  return {
    id,
    generation,
    historyId,
    seqNo,
    docs,
    files: new Map(segments.map(({ file, sizeBytes }) => [file, sizeBytes])),
  };
}
