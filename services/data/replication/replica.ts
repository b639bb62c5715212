import type {
  AlignRequest,
  AppendRequest,
  CopySegmentRequest,
  Fence,
  InstallRequest,
  Progress,
} from '#proto/internal/replication.js';
import { LogEntry } from '#proto/internal/storage.js';
import { shardNotAvailable, stalePrimary } from '#shared/errors/common.js';
import { diskFull } from '../store/segment-store.js';
import { TermHistory } from '../log/term-history.js';
import type { Engine } from '../shard/engine.js';
import type { OpenCopy } from '../shard/open-copy.js';
import { type ShardContext, shardName } from '../shard/shard-context.js';
import { IncomingSegments } from './incoming-segments.js';

/** A copy's side of replication. It does what the primary of the latest term that it knows of says, and no other. */
export class Replica {
  /** The term whose primary's log this one is a prefix of. */
  private alignedTerm = 0;
  /** Set while the copy waits for segments to replace what it has. */
  private incoming: IncomingSegments | undefined;

  constructor(
    private readonly shard: ShardContext,
    private readonly copy: OpenCopy,
    private readonly allocationId: string,
    private term: number,
  ) {}

  /** From the cluster state. If this copy has been made primary, it passes its own term, which nobody else has. */
  learnTerm(term: number): void {
    this.term = Math.max(this.term, term);
  }

  /** Resolves to undefined if the copy needs segments. */
  align(request: AlignRequest): Promise<Progress | undefined> {
    this.learnTerm(request.fence?.primaryTerm ?? 0);
    return this.fenced(request.fence, async () => {
      const { term } = this;
      if (this.alignedTerm < term) await this.rollBackTo(request);
      this.alignedTerm = term;
      return this.incoming === undefined ? progressOf(this.copy.require(), Infinity) : undefined;
    });
  }

  async append({ fence, entries, globalCheckpoint, sync }: AppendRequest): Promise<Progress> {
    const { engine, maxSeqNo } = await this.fenced(fence, async () => {
      const engine = this.alignedEngine();
      if (entries.length > 0) await engine.room(engine.log.maxSeqNo);
      // The copy may have been made primary while it waited.
      this.checkFence(fence);
      for (const bytes of entries) this.appendIfNext(engine, bytes);
      return { engine, maxSeqNo: engine.log.maxSeqNo };
    });
    engine.raiseGlobalCheckpoint(globalCheckpoint);
    await engine.writeLog(sync);
    engine.raiseGlobalCheckpoint(globalCheckpoint);
    // Whatever has been logged meanwhile may be another primary's.
    return progressOf(engine, maxSeqNo);
  }

  copySegment(request: CopySegmentRequest): Promise<void> {
    return this.fenced(request.fence, async () => this.incoming?.receive(request));
  }

  install({ fence, commit }: InstallRequest): Promise<void> {
    return this.fenced(fence, async () => {
      if (this.incoming === undefined || commit === undefined) return;
      await this.copy.replaceWith(this.incoming.adopt(commit));
      this.dropIncoming();
    });
  }

  /** Until now the folder has kept its old label, as that copy may still be the only one in sync. */
  enlist(fence: Fence): Promise<void> {
    return this.fenced(fence, async () => {
      await this.alignedEngine().refresh();
      await this.copy.finishRecovery(this.allocationId);
    });
  }

  dropIncoming(): void {
    this.incoming?.release();
    this.incoming = undefined;
  }

  private async rollBackTo({ historyId, terms, maxSeqNo, firstLoggedSeqNo }: AlignRequest): Promise<void> {
    const { engine } = this.copy;
    this.dropIncoming();
    if (engine?.flusher.committed.historyId === historyId) {
      const shared = engine.terms.lastShared(engine.log.maxSeqNo, new TermHistory(terms), maxSeqNo);
      if (shared >= engine.globalCheckpoint.value && shared + 1 >= firstLoggedSeqNo) {
        if (shared < engine.log.maxSeqNo) await this.copy.rollBackTo(shared);
        return this.copy.reuseSegments();
      }
    }
    this.incoming = new IncomingSegments(this.shard, this.copy.recovery);
  }

  private appendIfNext(engine: Engine, bytes: Buffer): void {
    const entry = LogEntry.decode(bytes);
    if (entry.firstSeqNo !== engine.log.maxSeqNo + 1) return;
    if (!this.shard.space.claim(bytes.length)) throw diskFull('a replicated write');
    engine.appendCopy(entry, bytes);
    if (this.copy.recovery.stage !== 'DONE') this.copy.recovery.operationsRecovered += entry.operationCount;
  }

  private alignedEngine(): Engine {
    if (this.alignedTerm === this.term && this.incoming === undefined) return this.copy.require();
    throw shardNotAvailable(`this copy of ${shardName(this.shard.id)} has not been aligned with its primary`);
  }

  private fenced<Result>(fence: Fence | undefined, work: () => Promise<Result>): Promise<Result> {
    return this.copy.takeTurn(() => {
      this.checkFence(fence);
      return work();
    });
  }

  private checkFence(fence: Fence | undefined): void {
    const term = fence?.primaryTerm ?? 0;
    if (term !== this.term) throw stalePrimary(term, this.term);
  }
}

function progressOf({ log }: Engine, limit: number): Progress {
  return { maxSeqNo: Math.min(log.maxSeqNo, limit), syncedSeqNo: Math.min(log.syncedSeqNo, limit) };
}
