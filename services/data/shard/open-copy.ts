import { type IndexState, RecoverySource, type ShardCopy } from '#proto/internal/state.js';
import { Commit } from '#proto/internal/storage.js';
import { RecoveryStats } from '#proto/v1/shards.js';
import { corrupt, shardNotAvailable } from '#shared/errors/common.js';
import { asPleiadError, hasType } from '#shared/errors/error.js';
import type { ShardOrigin } from '../origins/origin.js';
import { originFor } from '../origins/registry.js';
import { Engine } from './engine.js';
import { type ShardContext, shardName } from './shard-context.js';
import type { ShardFolder } from './shard-folder.js';

/** One assignment's use of a shard folder: it opens an engine there, and replaces that when recovery calls for it. */
export class OpenCopy {
  /** Undefined while there is none that has replayed its log. */
  engine: Engine | undefined;
  readonly recovery: RecoveryStats;
  private opening: Engine | undefined;
  private isClosed = false;

  constructor(
    private readonly shard: ShardContext,
    private readonly folder: ShardFolder,
    source: RecoverySource,
    sourceNodeId: string | undefined,
  ) {
    const startTimeMs = Math.floor(shard.runtime.clock.now());
    this.recovery = RecoveryStats.create({ type: RecoverySource[source], stage: 'INIT', startTimeMs, sourceNodeId });
  }

  require(): Engine {
    if (this.engine !== undefined && !this.isClosed) return this.engine;
    throw shardNotAvailable(`this copy of ${shardName(this.shard.id)} is not open`);
  }

  /** The methods below are called within a turn. */
  takeTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.folder.turns.run(() => {
      if (this.isClosed) throw shardNotAvailable(`this copy of ${shardName(this.shard.id)} is closed`);
      return work();
    });
  }

  async openAsPrimary({ recoverySource, allocationId, newHistory }: ShardCopy, index: IndexState): Promise<void> {
    const { folder } = this;
    const { random } = this.shard.runtime;
    if (recoverySource !== RecoverySource.EXISTING_STORE) {
      await this.startFrom(originFor(recoverySource), index);
    } else {
      if (folder.label.damage !== '') throw corrupt(folder.label.damage);
      const commit = newHistory ? await folder.readCommit() : undefined;
      if (commit !== undefined) await folder.writeCommit({ ...commit, historyId: random.uuid() });
      else if (folder.label.allocationId !== allocationId) throw shardNotAvailable('the copy on disk is another one');
      this.recovery.operationsRecovered = await this.open();
      this.reuseSegments();
    }
    await this.finishRecovery(allocationId);
  }

  /** Opens what the folder has, so that only the rest need be sent. What is damaged is given up. */
  async openAsReplica(): Promise<void> {
    try {
      if (this.folder.label.damage === '' && (await this.folder.readCommit()) !== undefined) await this.open();
    } catch (error) {
      if (!hasType(error, 'corrupt_index_exception')) throw error;
      this.shard.runtime.log.warn(`${shardName(this.shard.id)} will be copied anew: ${asPleiadError(error).message}`);
      await this.folder.markDamaged(error);
    }
  }

  async rollBackTo(seqNo: number): Promise<void> {
    await this.closeEngine();
    await this.open(seqNo);
  }

  async replaceWith(commit: Commit): Promise<void> {
    await this.closeEngine();
    await this.folder.reset(commit);
    await this.open();
  }

  /** Notes that the segments on disk will do. */
  reuseSegments(): void {
    const { recovery } = this;
    if (recovery.stage === 'DONE') return;
    recovery.filesTotal = recovery.filesReused = this.require().flusher.committed.files.size;
    recovery.bytesTotal = recovery.bytesReused = this.folder.sizeBytes;
  }

  async finishRecovery(allocationId: string): Promise<void> {
    if (this.folder.label.allocationId !== allocationId) await this.folder.writeLabel({ allocationId, damage: '' });
    this.recovery.stage = 'DONE';
    this.recovery.stopTimeMs ??= Math.floor(this.shard.runtime.clock.now());
  }

  /** It cuts a replay short. `damage` is noted in the folder. */
  close(damage?: unknown): Promise<void> {
    this.isClosed = true;
    void (this.opening ?? this.engine)?.close();
    return this.folder.turns.run(async () => {
      await this.closeEngine();
      if (damage !== undefined) await this.folder.markDamaged(damage);
    });
  }

  private async startFrom(origin: ShardOrigin, index: IndexState): Promise<void> {
    const { shard, recovery } = this;
    const { random } = shard.runtime;
    const files: number[] = [];
    const newFile = (): number => {
      files.push(shard.holds.create());
      return files[files.length - 1];
    };
    const shareFiles = (ids: readonly number[]): void => {
      shard.holds.hold(ids);
      files.push(...ids);
    };
    try {
      const content = await origin({ shard, index, recovery, newFile, shareFiles, isAbandoned: () => this.isClosed });
      await this.replaceWith(Commit.create({ ...content, id: random.uuid(), generation: 1, historyId: random.uuid() }));
    } finally {
      shard.holds.release(files);
    }
  }

  /** Returns the number of operations that were replayed. */
  private async open(lastSeqNo?: number): Promise<number> {
    if (this.recovery.stage !== 'DONE') {
      this.recovery.stage = 'TRANSLOG';
      this.recovery.translogStartTimeMs = Math.floor(this.shard.runtime.clock.now());
    }
    const engine = (this.opening = await Engine.open(this.shard, this.folder, lastSeqNo));
    try {
      if (this.isClosed) void engine.close();
      const replayed = await engine.replay();
      this.engine = engine;
      return replayed;
    } catch (error) {
      await engine.close();
      throw error;
    } finally {
      this.opening = undefined;
    }
  }

  private async closeEngine(): Promise<void> {
    const { engine } = this;
    this.engine = undefined;
    await engine?.close();
  }
}
