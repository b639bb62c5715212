import { compressSync } from 'lz4-napi';
import { ByteWriter } from '../../encoding/byte-writer.js';
import { DoubleList, IntList } from '../../encoding/lists.js';
import { LZ4_TABLES_BYTES, type Pointer } from '../../kernels/kernels.js';
import type { Workspace } from '../../kernels/workspace.js';
import type { StoredInfo } from '../directory.js';
import type { FileWriter } from '../file/file-writer.js';
import { PAGE_BYTES } from '../file/pages.js';
import * as format from './format.js';

/** The library puts the length of the text before a block. */
const LENGTH_PREFIX_BYTES = 4;

/**
 * Writes records in the layout of ./format.ts. Nothing else may be written to the file between its first call and
 * `finish`. It lives in the workspace, so only as long as its scope.
 */
export class StoredWriter {
  private readonly offsets = new DoubleList();
  private readonly firstDocs = new IntList();
  private readonly groups = new DoubleList();
  private docCount = 0;

  // The records that are in no block yet: a block's worth, or at the start of a group, a dictionary's.
  private readonly records = new ByteWriter(2 * format.DICTIONARY_BYTES);
  private readonly lengths = new IntList();
  private readonly block = new ByteWriter(format.BLOCK_ROOM);

  // Of the current group. It has begun once its dictionary has a length.
  private dictionaryLength = 0;
  private dictionaryOffset: number | undefined;
  private firstBlock = 0;

  private readonly dictionary: Pointer;
  private readonly tables: Pointer;
  private readonly text: Pointer;
  private readonly packed: Pointer;

  constructor(
    private readonly out: FileWriter,
    private readonly workspace: Workspace,
  ) {
    this.dictionary = workspace.allocate(format.DICTIONARY_BYTES);
    this.tables = workspace.allocate(LZ4_TABLES_BYTES);
    this.text = workspace.allocate(format.BLOCK_ROOM);
    this.packed = workspace.allocate(format.BLOCK_ROOM);
  }

  add(bytes: Uint8Array, start: number, end: number): void {
    this.records.range(bytes, start, end);
    this.lengths.push(end - start);
    this.packIfFull();
  }

  /** Records that lie end to end, a block's worth to a copy. `starts` ends with their end. */
  addAll(bytes: Uint8Array, starts: Int32Array): void {
    for (let record = 0, to = starts.length - 1; record < to;) {
      const start = starts[record];
      const limit = start + this.room;
      do this.lengths.push(starts[record + 1] - starts[record]);
      while (++record < to && starts[record] < limit);
      this.records.range(bytes, start, starts[record]);
      this.packIfFull();
    }
  }

  /** Takes over a group of another segment as it is. Each block comes with the number of its documents. */
  addGroup(dictionary: Uint8Array, blocks: Iterable<[Uint8Array, number]>): void {
    this.endGroup();
    this.beginGroup(dictionary);
    for (const [block, docCount] of blocks) this.writeBlock(block, docCount);
    this.endGroup();
  }

  finish(): StoredInfo {
    this.endGroup();
    this.noteBlock();
    const blocks = this.out.section(this.offsets.view(), this.firstDocs.view());
    return { blocks, groups: this.out.section(this.groups.view()) };
  }

  private get room(): number {
    return (this.dictionaryLength > 0 ? format.BLOCK_BYTES : format.DICTIONARY_BYTES) - this.records.length;
  }

  private packIfFull(): void {
    if (this.room > 0) return;
    this.packRecords();
    if (this.offsets.length - this.firstBlock >= format.GROUP_BLOCKS) this.endGroup();
  }

  private beginGroup(dictionary: Uint8Array): void {
    this.workspace.u8.set(dictionary, this.dictionary);
    this.dictionaryLength = dictionary.length;
    this.dictionaryOffset = undefined;
    this.firstBlock = this.offsets.length;
  }

  private endGroup(): void {
    this.packRecords();
    if (this.dictionaryLength === 0) return;
    const offset = this.dictionaryOffset ?? this.writeDictionary();
    for (const slot of [this.firstBlock, offset, this.dictionaryLength]) this.groups.push(slot);
    this.dictionaryLength = 0;
  }

  private packRecords(): void {
    const { records, lengths, block } = this;
    if (lengths.length > 0 && this.dictionaryLength === 0) {
      this.beginGroup(records.view().subarray(0, format.DICTIONARY_BYTES));
      this.workspace.kernels.indexDictionary(this.dictionary, this.dictionaryLength, this.tables);
    }
    for (let record = 0, end = 0; record < lengths.length;) {
      const [first, start] = [record, end];
      block.length = 0;
      for (; record < lengths.length && end - start < format.BLOCK_BYTES; end += lengths.values[record++]) {
        block.varint(lengths.values[record]);
      }
      block.array(this.compress(records.bytes.subarray(start, end)));
      this.writeBlock(block.view(), record - first);
    }
    records.length = lengths.length = 0;
  }

  private compress(records: Buffer): Uint8Array {
    if (records.length > format.SMALL_BLOCK_BYTES_MAX) return compressSync(records).subarray(LENGTH_PREFIX_BYTES);
    const { text, dictionary, dictionaryLength, tables, packed } = this;
    const { kernels, u8 } = this.workspace;
    u8.set(records, text);
    return u8.subarray(
      packed,
      packed + kernels.compress(text, records.length, dictionary, dictionaryLength, tables, packed),
    );
  }

  private writeBlock(block: Uint8Array, docCount: number): void {
    const room = this.roomInPage();
    if (this.dictionaryOffset === undefined && (room >= this.dictionaryLength || room < block.length))
      this.writeDictionary();
    this.noteBlock();
    this.out.section(block);
    this.docCount += docCount;
  }

  /** Returns its offset. */
  private writeDictionary(): number {
    const { out, dictionary, dictionaryLength } = this;
    this.noteBlock();
    if (this.roomInPage() < dictionaryLength) out.array(new Uint8Array(this.roomInPage()));
    this.dictionaryOffset = out.section(this.workspace.u8.subarray(dictionary, dictionary + dictionaryLength)).offset;
    return this.dictionaryOffset;
  }

  private noteBlock(): void {
    this.offsets.push(this.out.position);
    this.firstDocs.push(this.docCount);
  }

  private roomInPage(): number {
    return PAGE_BYTES - (this.out.position % PAGE_BYTES);
  }
}
