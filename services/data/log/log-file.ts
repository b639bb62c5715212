/**
 * One file of a translog.
 *
 *   file   = "PLTL" | format version: u32 | CRC-32 of both: u32 | mark | mark | records
 *   mark   = synced bytes: f64 | global checkpoint: f64 | CRC-32 of both: u32
 *   record = CRC-32 of the rest: u32 | entry length: u32 | operation count: u32 | LogEntry
 *
 * A mark is written after the sync that it speaks of, so it never claims too much. A bad record below the mark is
 * damage; above it, the torn tail of a write that nobody was told had succeeded. The two marks take turns from one
 * sync to the next, so that one is always whole.
 */
import { crc32 } from 'node:zlib';
import { DoubleList } from '#shared/engine/encoding/lists.js';
import { corrupt } from '#shared/errors/common.js';
import { hasType } from '#shared/errors/error.js';
import type { Disk, DiskFile } from '#shared/runtime/disk.js';
import { type FileFormat, replaceFile, seal, unseal } from '#shared/runtime/sealed-file.js';

const FORMAT: FileFormat = { magic: 'PLTL', version: 1 };
const PREFIX_BYTES = 12;
const MARK_BYTES = 20;
const MARK_OFFSETS = [PREFIX_BYTES, PREFIX_BYTES + MARK_BYTES];
const HEADER_BYTES = PREFIX_BYTES + 2 * MARK_BYTES;
const RECORD_HEADER_BYTES = 12;
const SCAN_BYTES = 4 << 20;

export interface EncodedEntry {
  readonly operationCount: number;
  readonly bytes: Uint8Array;
}

export class LogFile {
  /** The first sequence number and the offset of each record, and then of the one that would come next. */
  private readonly seqNos = new DoubleList();
  private readonly offsets = new DoubleList();
  /** Which of the two marks may be overwritten. The other is durable. */
  private draftMark = 0;
  private hasUnsyncedMark = false;
  globalCheckpoint = -1;

  private constructor(
    readonly path: string,
    private readonly file: DiskFile,
    readonly firstSeqNo: number,
  ) {
    this.seqNos.push(firstSeqNo);
    this.offsets.push(HEADER_BYTES);
  }

  static async create(disk: Disk, path: string, firstSeqNo: number): Promise<LogFile> {
    const prefix = seal(FORMAT, new Uint8Array(0));
    const mark = encodeMark(HEADER_BYTES, -1);
    await replaceFile(disk, path, Buffer.concat([prefix, mark, mark]));
    return new LogFile(path, await disk.open(path), firstSeqNo);
  }

  /** Checks every record, and drops a torn tail. What is left is then durable. */
  static async open(disk: Disk, path: string, firstSeqNo: number): Promise<LogFile> {
    const log = new LogFile(path, await disk.open(path), firstSeqNo);
    try {
      const syncedBytes = await log.readHeader();
      await log.scan();
      if (log.sizeBytes < syncedBytes) throw corrupt(`translog [${path}] is damaged at byte [${log.sizeBytes}]`);
      await log.file.truncate(log.sizeBytes);
      await log.file.sync();
      return log;
    } catch (error) {
      await log.close();
      throw error;
    }
  }

  /** Throws if a later release wrote the file. Damage is left for `open` to find. */
  static async checkFormat(disk: Disk, path: string): Promise<void> {
    const file = await disk.open(path);
    const header = await file.read(0, HEADER_BYTES).finally(() => file.close());
    try {
      checkPrefix(header, path);
    } catch (error) {
      if (!hasType(error, 'corrupt_index_exception')) throw error;
    }
  }

  get nextSeqNo(): number {
    return this.seqNos.values[this.seqNos.length - 1];
  }

  get sizeBytes(): number {
    return this.offsets.values[this.offsets.length - 1];
  }

  /** The size of the records from `seqNo` on. */
  bytesFrom(seqNo: number): number {
    return this.sizeBytes - this.offsets.values[this.recordFrom(seqNo)];
  }

  async append(entries: readonly EncodedEntry[]): Promise<void> {
    const records = Buffer.allocUnsafe(entries.reduce((sum, { bytes }) => sum + RECORD_HEADER_BYTES + bytes.length, 0));
    let at = 0;
    for (const { bytes, operationCount } of entries) {
      const end = at + RECORD_HEADER_BYTES + bytes.length;
      records.writeUInt32LE(bytes.length, at + 4);
      records.writeUInt32LE(operationCount, at + 8);
      records.set(bytes, at + RECORD_HEADER_BYTES);
      records.writeUInt32LE(crc32(records.subarray(at + 4, end)), at);
      at = end;
    }
    await this.file.write(this.sizeBytes, records);
    for (const entry of entries) this.index(entry);
  }

  async sync(): Promise<void> {
    await this.file.sync();
    if (this.hasUnsyncedMark) this.draftMark = 1 - this.draftMark;
    this.hasUnsyncedMark = false;
  }

  /** Says that all records are synced. The mark itself becomes durable with the next sync. */
  mark(globalCheckpoint: number): Promise<void> {
    this.globalCheckpoint = globalCheckpoint;
    this.hasUnsyncedMark = true;
    return this.file.write(MARK_OFFSETS[this.draftMark], encodeMark(this.sizeBytes, globalCheckpoint));
  }

  /** The entries from the one that starts at `seqNo`: one at least, and then as many as fit. */
  async read(seqNo: number, bytesMax: number): Promise<EncodedEntry[]> {
    const first = this.recordFrom(seqNo);
    if (this.seqNos.values[first] !== seqNo) throw corrupt(`no entry of translog [${this.path}] starts at [${seqNo}]`);
    const offsets = this.offsets.view();
    let end = first + 1;
    while (end + 1 < offsets.length && offsets[end + 1] - offsets[first] <= bytesMax) end++;
    const entries = parseRecords(await this.file.read(offsets[first], offsets[end] - offsets[first]));
    if (entries.length < end - first)
      throw corrupt(`translog [${this.path}] is damaged at byte [${offsets[first + entries.length]}]`);
    return entries;
  }

  /** Drops the records from `seqNo` on. The marks come down first, or a crash would leave them claiming too much. */
  async truncate(seqNo: number): Promise<void> {
    await this.sync();
    this.seqNos.length = this.offsets.length = this.recordFrom(seqNo) + 1;
    for (let marks = 0; marks < MARK_OFFSETS.length; marks++) {
      await this.mark(this.globalCheckpoint);
      await this.sync();
    }
    await this.file.truncate(this.sizeBytes);
    await this.file.sync();
  }

  close(): Promise<void> {
    return this.file.close();
  }

  /** Returns how many bytes are known to have been synced. */
  private async readHeader(): Promise<number> {
    const header = await this.file.read(0, HEADER_BYTES);
    checkPrefix(header, this.path);
    const marks = MARK_OFFSETS.filter(
      (at) => header.length === HEADER_BYTES && header.readUInt32LE(at + 16) === crc32(header.subarray(at, at + 16)),
    );
    if (marks.length === 0) throw corrupt(`the header of translog [${this.path}] is damaged`);
    this.draftMark = marks.includes(MARK_OFFSETS[1]) ? 0 : 1;
    this.globalCheckpoint = Math.max(...marks.map((at) => header.readDoubleLE(at + 8)));
    return Math.max(...marks.map((at) => header.readDoubleLE(at)));
  }

  /** Indexes records up to the first that is not whole. */
  private async scan(): Promise<void> {
    const fileBytes = await this.file.size();
    while (this.sizeBytes + RECORD_HEADER_BYTES <= fileBytes) {
      const firstBytes =
        RECORD_HEADER_BYTES + (await this.file.read(this.sizeBytes, RECORD_HEADER_BYTES)).readUInt32LE(4);
      const leftBytes = fileBytes - this.sizeBytes;
      if (firstBytes > leftBytes) return;
      const entries = parseRecords(
        await this.file.read(this.sizeBytes, Math.min(leftBytes, Math.max(firstBytes, SCAN_BYTES))),
      );
      if (entries.length === 0) return;
      for (const entry of entries) this.index(entry);
    }
  }

  private index({ bytes, operationCount }: EncodedEntry): void {
    this.seqNos.push(this.nextSeqNo + operationCount);
    this.offsets.push(this.sizeBytes + RECORD_HEADER_BYTES + bytes.length);
  }

  /** The first record that starts at `seqNo` or later. */
  private recordFrom(seqNo: number): number {
    let low = 0;
    for (let high = this.seqNos.length - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (this.seqNos.values[middle] < seqNo) low = middle + 1;
      else high = middle;
    }
    return low;
  }
}

function checkPrefix(header: Buffer, path: string): void {
  unseal(FORMAT, header.subarray(0, PREFIX_BYTES), path);
}

function encodeMark(syncedBytes: number, globalCheckpoint: number): Buffer {
  const mark = Buffer.allocUnsafe(MARK_BYTES);
  mark.writeDoubleLE(syncedBytes, 0);
  mark.writeDoubleLE(globalCheckpoint, 8);
  mark.writeUInt32LE(crc32(mark.subarray(0, 16)), 16);
  return mark;
}

/** Up to the first record that is cut short or fails its checksum. */
function parseRecords(records: Buffer): EncodedEntry[] {
  const entries: EncodedEntry[] = [];
  for (let at = 0; at + RECORD_HEADER_BYTES <= records.length;) {
    const end = at + RECORD_HEADER_BYTES + records.readUInt32LE(at + 4);
    if (end > records.length || records.readUInt32LE(at) !== crc32(records.subarray(at + 4, end))) break;
    entries.push({
      operationCount: records.readUInt32LE(at + 8),
      bytes: records.subarray(at + RECORD_HEADER_BYTES, end),
    });
    at = end;
  }
  return entries;
}
