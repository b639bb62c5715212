import { type Commit, LogEntry, type Schema } from '#proto/internal/storage.js';
import type { PackedBatch } from '#shared/engine/indexing/analyzed-batch.js';
import { corrupt, shardNotAvailable } from '#shared/errors/common.js';
import { fromFailure } from '#shared/errors/error.js';
import { Serial } from '#shared/runtime/serial.js';
import { Watermark } from '#shared/runtime/watermark.js';
import type { EncodedEntry } from '../log/log-file.js';
import { OperationReader } from '../log/operations.js';
import { TermHistory } from '../log/term-history.js';
import { Translog } from '../log/translog.js';
import { Flusher } from './flusher.js';
import { LiveIndex } from './live-index.js';
import { Merger } from './merger.js';
import { Receipts } from './receipts.js';
import { SegmentSet } from './segment-set.js';
import { type ShardContext, shardName } from './shard-context.js';
import type { ShardFolder } from './shard-folder.js';
import { fromCommitted } from './snapshot.js';

const REPLAY_BYTES = 2 << 20;

/** One open copy of a shard: its translog, and the index that the log's entries add up to. It knows nothing of other copies. */
export class Engine {
  readonly segments: SegmentSet;
  readonly index: LiveIndex;
  readonly merger: Merger;
  readonly flusher: Flusher;
  readonly terms: TermHistory;
  readonly receipts = new Receipts();
  /** Every in-sync copy has the operations up to here on disk, so they will never be rolled back. */
  readonly globalCheckpoint: Watermark;
  /** Of the log's last run. */
  loggedSchema: Schema | undefined;

  private readonly applying = new Serial();
  private closing: Promise<void> | undefined;

  private constructor(
    private readonly shard: ShardContext,
    folder: ShardFolder,
    commit: Commit,
    readonly log: Translog,
  ) {
    this.segments = new SegmentSet(shard, commit.segments.map(fromCommitted), {
      seqNo: commit.seqNo,
      schema: commit.schema,
    });
    this.index = new LiveIndex(shard, this.segments, commit.tombstones);
    this.flusher = new Flusher(shard, this, folder, commit);
    this.merger = new Merger(shard, this.segments, () => this.flusher.flushIfDue());
    this.terms = new TermHistory(commit.terms);
    this.globalCheckpoint = new Watermark(Math.max(commit.seqNo, log.globalCheckpoint));
    this.loggedSchema = commit.schema;
    for (const receipt of commit.receipts) this.receipts.keep(receipt);
  }

  /** Opens the folder's commit. `replay` comes next. `lastSeqNo` drops the operations after it for good. */
  static async open(shard: ShardContext, folder: ShardFolder, lastSeqNo = Infinity): Promise<Engine> {
    const commit = await folder.readCommit();
    if (commit === undefined) throw corrupt(`${shardName(shard.id)} has no commit`);
    const log = await Translog.open(shard.disk, folder.path, commit.seqNo + 1);
    try {
      if (lastSeqNo < log.maxSeqNo) await log.truncate(lastSeqNo);
    } catch (error) {
      await log.close();
      throw error;
    }
    return new Engine(shard, folder, commit, log);
  }

  /** Applies what the translog has beyond the commit, makes it searchable, and returns how many operations that was. */
  async replay(): Promise<number> {
    const { applied } = this.index;
    const from = applied.value;
    for (let next = from + 1; next <= this.log.maxSeqNo;) {
      const entries = (await this.log.read(next, REPLAY_BYTES)).map(({ bytes }) => LogEntry.decode(bytes));
      await this.room(next - 1);
      for (const entry of entries) this.follow(entry);
      next += entries.reduce((sum, { operationCount }) => sum + operationCount, 0);
    }
    await applied.reach(this.log.maxSeqNo);
    if (applied.value > from) await this.index.refresh();
    this.flusher.flushIfDue();
    return applied.value - from;
  }

  /** Logs an entry that this copy made, having analysed its documents already. */
  appendOwn(entry: LogEntry, analyzed: readonly PackedBatch[]): EncodedEntry {
    const encoded = { operationCount: entry.operationCount, bytes: LogEntry.encode(entry).finish() };
    this.log.append(encoded);
    this.note(entry);
    this.index.apply(entry, analyzed);
    return encoded;
  }

  /** Logs the primary's next entry. It is applied a little later. */
  appendCopy(entry: LogEntry, bytes: Uint8Array): void {
    this.log.append({ operationCount: entry.operationCount, bytes });
    this.follow(entry);
  }

  /** Resolves once the index has caught up with `seqNo`, and has memory for more. */
  async room(seqNo: number): Promise<void> {
    await this.index.applied.reach(seqNo);
    await this.shard.buffers.room();
  }

  /** See `Translog.write`. */
  async writeLog(sync: boolean): Promise<void> {
    await this.orFail(this.log.write(sync));
    // Only what has been written counts towards the log's size.
    this.flusher.flushIfDue();
  }

  /** See `Translog.read`. */
  readLog(seqNo: number, bytesMax: number): Promise<EncodedEntry[]> {
    return this.orFail(this.log.read(seqNo, bytesMax));
  }

  raiseGlobalCheckpoint(seqNo: number): void {
    this.globalCheckpoint.raise(Math.min(seqNo, this.log.syncedSeqNo));
    this.log.globalCheckpoint = this.globalCheckpoint.value;
  }

  /** Makes all that has been logged searchable. */
  async refresh(): Promise<void> {
    await this.index.applied.reach(this.log.maxSeqNo);
    await this.index.refresh();
  }

  /** Once it resolves, the engine touches its folder no more. */
  close(): Promise<void> {
    return (this.closing ??= this.shutDown());
  }

  private async shutDown(): Promise<void> {
    this.index.close(this.unavailable());
    this.globalCheckpoint.fail(this.unavailable());
    await Promise.all([this.flusher.close(), this.merger.close(), this.segments.close()]);
    await this.log.close();
  }

  /** A translog that has failed once is of no further use, and so neither is the copy. */
  private orFail<Result>(logWork: Promise<Result>): Promise<Result> {
    return logWork.catch((error: unknown) => {
      if (this.closing === undefined) this.shard.fail(error);
      throw this.unavailable();
    });
  }

  private unavailable(): Error {
    return shardNotAvailable(`${shardName(this.shard.id)} is closed`);
  }

  private note({ firstSeqNo, operationCount, primaryTerm, requestId, timeMs, outcome, runs }: LogEntry): void {
    this.terms.record(primaryTerm, firstSeqNo);
    this.receipts.keep({ requestId, lastSeqNo: firstSeqNo + operationCount - 1, timeMs, outcome });
    for (const run of runs) this.loggedSchema = run.schema ?? this.loggedSchema;
  }

  /** Entries are analysed side by side, and applied in order. */
  private follow(entry: LogEntry): void {
    let schema = this.loggedSchema;
    const analyzed = Promise.all(
      entry.runs.map((run) => this.reanalyze(run.documents, run.operations, (schema = run.schema ?? schema))),
    );
    this.note(entry);
    const fail = (error: unknown): void => {
      if (this.closing === undefined) this.shard.fail(error);
      this.index.close(this.unavailable());
    };
    analyzed.catch(fail);
    this.applying.run(async () => this.index.apply(entry, await analyzed)).catch(fail);
  }

  private async reanalyze(
    documents: Uint8Array,
    operations: Uint8Array,
    schema: Schema | undefined,
  ): Promise<PackedBatch> {
    const copy = new Uint8Array(documents);
    const { analyzed, failures } = await this.shard.workers.run('analyze', copy, { schema, transfer: [copy.buffer] });
    for (const operation = new OperationReader(operations); failures.size > 0 && operation.next();) {
      const failure = failures.get(operation.slot);
      if (failure !== undefined) throw fromFailure(failure);
    }
    return analyzed;
  }
}
