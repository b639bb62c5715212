import { join } from 'node:path';
import { corrupt, shardNotAvailable } from '#shared/errors/common.js';
import type { Disk } from '#shared/runtime/disk.js';
import { Serial } from '#shared/runtime/serial.js';
import { type EncodedEntry, LogFile } from './log-file.js';

const FILE_NAME = /^translog-(\d+)$/;

/**
 * A shard copy's operations in the order of their sequence numbers, with no gap. Each file is named after its first.
 * Entries that are appended while the disk is busy go to it together, and share one sync.
 * After any failure it is of no further use, since nobody knows what reached the disk.
 */
export class Translog {
  maxSeqNo: number;
  syncedSeqNo: number;
  /** Stored along with each sync. */
  globalCheckpoint: number;

  private waiting: EncodedEntry[] = [];
  private wantsSync = false;
  /** The write that will take what is waiting. */
  private nextWrite: Promise<void> | undefined;
  private readonly serial = new Serial();
  private failure: unknown;

  private constructor(
    private readonly disk: Disk,
    private readonly folder: string,
    private readonly files: LogFile[],
  ) {
    this.maxSeqNo = this.syncedSeqNo = this.current.nextSeqNo - 1;
    this.globalCheckpoint = Math.min(this.maxSeqNo, Math.max(...files.map((file) => file.globalCheckpoint)));
  }

  /** Makes an empty one, in a folder that has none. */
  static async create(disk: Disk, folder: string, firstSeqNo: number): Promise<void> {
    await (await LogFile.create(disk, pathOf(folder, firstSeqNo), firstSeqNo)).close();
  }

  static async checkFormat(disk: Disk, folder: string): Promise<void> {
    const names = (await disk.list(folder)).filter((name) => FILE_NAME.test(name));
    for (const name of names) await LogFile.checkFormat(disk, join(folder, name));
  }

  /** It must hold everything from `neededSeqNo` on. */
  static async open(disk: Disk, folder: string, neededSeqNo: number): Promise<Translog> {
    const names = await disk.list(folder);
    const starts = names.flatMap((name) => FILE_NAME.exec(name)?.slice(1).map(Number) ?? []).sort((a, b) => a - b);
    const first = starts.findLastIndex((start) => start <= neededSeqNo);
    const files: LogFile[] = [];
    try {
      for (const start of starts.slice(Math.max(first, 0)))
        files.push(await LogFile.open(disk, pathOf(folder, start), start));
      const isWhole = files.every((file, i) => i === 0 || files[i - 1].nextSeqNo === file.firstSeqNo);
      if (first < 0 || !isWhole || files[files.length - 1].nextSeqNo < neededSeqNo) {
        throw corrupt(`a part of the translog in [${folder}] is missing`);
      }
      for (const start of starts.slice(0, first)) await disk.remove(pathOf(folder, start));
      return new Translog(disk, folder, files);
    } catch (error) {
      await Promise.all(files.map((file) => file.close()));
      throw error;
    }
  }

  get firstSeqNo(): number {
    return this.files[0].firstSeqNo;
  }

  bytesFrom(seqNo: number): number {
    return this.files.reduce((sum, file) => sum + file.bytesFrom(seqNo), 0);
  }

  append(entry: EncodedEntry): void {
    this.waiting.push(entry);
    this.maxSeqNo += entry.operationCount;
  }

  /** Resolves once all that has been appended is written, so that it survives the process; with `sync`, the machine. */
  write(sync: boolean): Promise<void> {
    this.wantsSync ||= sync;
    return (this.nextWrite ??= this.exclusively(() => this.writeWaiting()));
  }

  /** See `LogFile.read`. The entry must have been appended. */
  read(seqNo: number, bytesMax: number): Promise<EncodedEntry[]> {
    return this.exclusively(async () => {
      await this.appendWaiting();
      return (this.files.findLast((file) => file.firstSeqNo <= seqNo) ?? this.files[0]).read(seqNo, bytesMax);
    });
  }

  /** Starts a new file, so that the one before can go once a commit covers it. */
  roll(): Promise<void> {
    return this.exclusively(async () => {
      await this.appendWaiting();
      const { nextSeqNo, firstSeqNo } = this.current;
      if (nextSeqNo === firstSeqNo) return;
      await this.syncWritten();
      this.files.push(await LogFile.create(this.disk, pathOf(this.folder, nextSeqNo), nextSeqNo));
    });
  }

  /** Removes the files that hold nothing from `neededSeqNo()` on. */
  trim(neededSeqNo: () => number): Promise<void> {
    return this.exclusively(async () => {
      while (this.files.length > 1 && this.files[0].nextSeqNo <= neededSeqNo()) await this.remove(0);
    });
  }

  /** Drops the operations after `seqNo`, the last of an entry. */
  truncate(seqNo: number): Promise<void> {
    return this.exclusively(async () => {
      await this.appendWaiting();
      while (this.current.firstSeqNo > seqNo + 1) {
        await this.remove(this.files.length - 1);
        await this.disk.syncDirectory(this.folder);
      }
      await this.current.truncate(seqNo + 1);
      this.maxSeqNo = this.syncedSeqNo = seqNo;
    });
  }

  /** Syncs what it can first. */
  async close(): Promise<void> {
    await this.write(true).catch(() => {});
    await this.serial.run(async () => {
      this.failure ??= shardNotAvailable('the translog is closed');
      await Promise.allSettled(this.files.map((file) => file.close()));
    });
  }

  private get current(): LogFile {
    return this.files[this.files.length - 1];
  }

  private exclusively<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.serial.run(async () => {
      if (this.failure !== undefined) throw this.failure;
      try {
        return await task();
      } catch (error) {
        throw (this.failure = error);
      }
    });
  }

  private async writeWaiting(): Promise<void> {
    const { wantsSync } = this;
    this.nextWrite = undefined;
    this.wantsSync = false;
    await this.appendWaiting();
    if (!wantsSync) return;
    const file = this.current;
    const isNews = this.syncedSeqNo < file.nextSeqNo - 1 || this.globalCheckpoint > file.globalCheckpoint;
    await this.syncWritten();
    if (isNews) this.markSoon();
  }

  /** Nobody waits for a mark, so it goes behind the answer to the write. */
  private markSoon(): void {
    const marked = this.exclusively(async () => {
      if (this.syncedSeqNo === this.current.nextSeqNo - 1) await this.current.mark(this.globalCheckpoint);
    });
    // The next write meets the failure.
    marked.catch(() => {});
  }

  private async appendWaiting(): Promise<void> {
    if (this.waiting.length > 0) await this.current.append(this.waiting.splice(0));
  }

  private async syncWritten(): Promise<void> {
    const writtenSeqNo = this.current.nextSeqNo - 1;
    if (writtenSeqNo > this.syncedSeqNo) await this.current.sync();
    this.syncedSeqNo = writtenSeqNo;
  }

  private async remove(place: number): Promise<void> {
    const [file] = this.files.splice(place, 1);
    await file.close();
    await this.disk.remove(file.path);
  }
}

function pathOf(folder: string, firstSeqNo: number): string {
  return join(folder, `translog-${firstSeqNo}`);
}
