import { crc32 } from 'node:zlib';
import { type Fence, type Progress, ReplicationServiceDefinition } from '#proto/internal/replication.js';
import type { Commit } from '#proto/internal/storage.js';
import { asBuffer } from '#shared/engine/encoding/byte-reader.js';
import { PAGE_BYTES, pageRun } from '#shared/engine/segment/file/pages.js';
import { shardNotAvailable } from '#shared/errors/common.js';
import { hasType } from '#shared/errors/error.js';
import type { Call, Service } from '#shared/rpc/service.js';
import { isDisconnection } from '#shared/rpc/transport.js';
import { sleep } from '#shared/runtime/runtime.js';
import { deferred } from '#shared/runtime/serial.js';
import type { EncodedEntry } from '../log/log-file.js';
import type { Engine } from '../shard/engine.js';
import type { ShardContext } from '../shard/shard-context.js';

const CALL_TIMEOUT_MS = 30_000;
/** A broken connection is tried again after each of these waits. By then the leader has dropped a node that died. */
const RECONNECT_DELAYS_MS = [10, 100, 400, 1000];
const APPEND_BYTES_MAX = 2 << 20;
const COPY_PAGES = 8;
/** News of the global checkpoint waits this long for a write to travel with. */
const CHECKPOINT_DELAY_MS = 50;

type Replica = Service<typeof ReplicationServiceDefinition>;

/** What a link needs of its group. */
export interface LinkOwner {
  readonly term: number;
  /** Copies are to sync until they have this on disk. */
  readonly syncWanted: number;
  entriesFrom(seqNo: number, bytesMax: number): Promise<EncodedEntry[]>;
  progressed(): void;
  /** The copy has recovered, and holds every acknowledged write. */
  recovered(link: Link): void;
  failed(link: Link, error: unknown): void;
}

/**
 * Keeps one other copy's log equal to the primary's, for the length of one term. It has one call under way at a time,
 * which carries all that has gathered since the last, so a copy's log never has a gap.
 */
export class Link {
  /** Unknown until the copy has been aligned. */
  progress: Progress | undefined;
  /** Whether writes wait for this copy. A recovering one is spared that until it has nearly caught up. */
  isRequired: boolean;
  /** The translog is kept from here. */
  neededSeqNo = 0;
  isClosed = false;

  private sentCheckpoint = -1;
  private wake = (): void => {};
  private readonly interrupts = new Set<(reason: Error) => void>();

  constructor(
    private readonly shard: ShardContext,
    private readonly engine: Engine,
    private readonly owner: LinkOwner,
    readonly allocationId: string,
    private readonly address: string,
    isActive: boolean,
  ) {
    this.isRequired = isActive;
    this.run().catch((error: unknown) => {
      if (!this.isClosed) owner.failed(this, error);
    });
  }

  /** There may be something to send. */
  nudge(): void {
    this.wake();
  }

  /** Never rejects: a copy that cannot answer is on its way out. */
  async awaitSearchable(seqNo: number, force: boolean): Promise<void> {
    await this.call((replica, fence) => replica.awaitSearchable({ fence, seqNo, force })).catch(() => {});
  }

  close(): void {
    this.isClosed = true;
    this.wake();
    for (const interrupt of this.interrupts) interrupt(shardNotAvailable('the copy has been dropped'));
  }

  private async run(): Promise<void> {
    const progress = await this.align();
    if (progress === undefined && this.isRequired) throw new Error('a copy that is in sync does not match its primary');
    this.note(progress ?? (await this.copySegments()));
    if (!this.isRequired) await this.recover();
    while (!this.isClosed) await (this.hasNews() ? this.send(false) : this.idle());
  }

  private async align(): Promise<Progress | undefined> {
    const { log, terms, flusher } = this.engine;
    for (;;) {
      const request = { historyId: flusher.committed.historyId, terms: [...terms.starts], maxSeqNo: log.maxSeqNo };
      const answer = await this.call((replica, fence, call) =>
        replica.align({ ...request, fence, firstLoggedSeqNo: log.firstSeqNo }, call),
      );
      if (!answer.opening) return answer.progress;
    }
  }

  private async copySegments(): Promise<Progress> {
    const commit = await this.engine.flusher.holdCommit();
    try {
      this.neededSeqNo = commit.seqNo + 1;
      for (const { file, sizeBytes } of commit.segments) {
        for (let offset = 0; offset < sizeBytes; offset += COPY_PAGES * PAGE_BYTES)
          await this.copyPages(commit, file, sizeBytes, offset);
      }
      await this.call((replica, fence, call) => replica.install({ fence, commit }, call));
      return { maxSeqNo: commit.seqNo, syncedSeqNo: commit.seqNo };
    } finally {
      this.shard.holds.release(commit.segments.map(({ file }) => file));
    }
  }

  private async copyPages({ segments }: Commit, file: number, sizeBytes: number, offset: number): Promise<void> {
    const { store, recoveryThrottle } = this.shard;
    const count = Math.min(COPY_PAGES, Math.ceil((sizeBytes - offset) / PAGE_BYTES));
    const pages = Buffer.concat(
      await this.ownRead(store.read({ id: file, sizeBytes }, pageRun(offset / PAGE_BYTES, count))),
    );
    const throttleMs = await recoveryThrottle.pass(pages.length, () => !this.isClosed);
    const totals = {
      filesTotal: segments.length,
      bytesTotal: segments.reduce((sum, segment) => sum + segment.sizeBytes, 0),
    };
    await this.call((replica, fence, call) =>
      replica.copySegment({ fence, file, offset, pages, checksum: crc32(pages), throttleMs, ...totals }, call),
    );
  }

  /** Writes go on unhindered for two rounds, each shorter than the last, and wait for the copy in the third. */
  private async recover(): Promise<void> {
    for (let round = 0; round < 3; round++) {
      this.isRequired = round === 2;
      const target = this.engine.log.maxSeqNo;
      while ((this.progress as Progress).syncedSeqNo < target) await this.send(true);
      // The copy becomes searchable before writes have to wait for that.
      if (round === 1)
        await this.call((replica, fence) => replica.awaitSearchable({ fence, seqNo: target, force: true }));
    }
    await this.call((replica, fence, call) => replica.enlist(fence, call));
    this.owner.recovered(this);
  }

  private hasNews(): boolean {
    const { maxSeqNo, syncedSeqNo } = this.progress as Progress;
    return maxSeqNo < this.engine.log.maxSeqNo || syncedSeqNo < this.owner.syncWanted;
  }

  private async idle(): Promise<void> {
    const { promise, resolve } = deferred<boolean>();
    const isBehind = this.sentCheckpoint < this.engine.globalCheckpoint.value;
    const timer = isBehind ? this.shard.runtime.clock.after(CHECKPOINT_DELAY_MS, () => resolve(true)) : undefined;
    this.wake = () => resolve(false);
    const isDue = await promise;
    timer?.cancel();
    if (isDue) await this.send(false);
  }

  private async send(mustSync: boolean): Promise<void> {
    const { maxSeqNo, syncedSeqNo } = this.progress as Progress;
    const isBehind = maxSeqNo < this.engine.log.maxSeqNo;
    const entries = isBehind ? await this.owner.entriesFrom(maxSeqNo + 1, APPEND_BYTES_MAX) : [];
    const globalCheckpoint = this.engine.globalCheckpoint.value;
    const request = {
      entries: entries.map(({ bytes }) => asBuffer(bytes)),
      globalCheckpoint,
      sync: mustSync || syncedSeqNo < this.owner.syncWanted,
    };
    const progress = await this.call((replica, fence, call) => replica.append({ fence, ...request }, call));
    this.sentCheckpoint = globalCheckpoint;
    this.note(progress);
  }

  private note(progress: Progress): void {
    this.progress = progress;
    this.neededSeqNo = progress.maxSeqNo + 1;
    this.owner.progressed();
  }

  /** Damage here is the primary's own, and no fault of the copy. */
  private ownRead<Result>(read: Promise<Result>): Promise<Result> {
    return read.catch((error: unknown) => {
      if (hasType(error, 'corrupt_index_exception')) this.shard.fail(error);
      throw error;
    });
  }

  private async call<Result>(ask: (replica: Replica, fence: Fence, call: Call) => Promise<Result>): Promise<Result> {
    const { transport, view, runtime, id } = this.shard;
    for (let attempt = 0; ; attempt++) {
      if (this.isClosed) throw shardNotAvailable('the copy has been dropped');
      const fence = {
        target: { shard: id, stateVersion: view.state.version },
        allocationId: this.allocationId,
        primaryTerm: this.owner.term,
      };
      const { promise, resolve, reject } = deferred<Result>();
      this.interrupts.add(reject);
      try {
        ask(transport.connect(ReplicationServiceDefinition, this.address), fence, { timeoutMs: CALL_TIMEOUT_MS }).then(
          resolve,
          reject,
        );
        return await promise;
      } catch (error) {
        if (!isDisconnection(error) || attempt === RECONNECT_DELAYS_MS.length) throw error;
        await sleep(runtime.clock, RECONNECT_DELAYS_MS[attempt]);
      } finally {
        this.interrupts.delete(reject);
      }
    }
  }
}
