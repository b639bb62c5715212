import { uncompressSync } from 'lz4-napi';
import { ByteReader } from '../../encoding/byte-reader.js';
import { BUFFER_BYTES } from '../../kernels/workspace.js';
import type { StoredInfo } from '../directory.js';
import type { PagedFile } from '../file/paged-file.js';
import type { Extent } from '../file/pages.js';
import * as format from './format.js';
import { readRecord, type StoredDocument } from './record.js';

/** The blocks `[from, to)`, and the dictionary that they share. */
export interface StoredGroup {
  readonly from: number;
  readonly to: number;
  readonly dictionary: Extent;
}

/** Record `i` is `bytes[ends[i]..ends[i + 1])`, until this thread's next read. */
export interface Records {
  readonly bytes: Buffer;
  readonly ends: number[];
}

/** Reads what ./stored-writer.ts wrote. */
export class StoredReader {
  readonly groups: StoredGroup[] = [];
  private readonly offsets: Float64Array;
  private readonly firstDocs: Uint32Array;

  constructor(
    readonly file: PagedFile,
    info: StoredInfo,
  ) {
    const { buffer } = file.read(info.blocks);
    const entries = buffer.byteLength / (Float64Array.BYTES_PER_ELEMENT + Uint32Array.BYTES_PER_ELEMENT);
    this.offsets = new Float64Array(buffer, 0, entries);
    this.firstDocs = new Uint32Array(buffer, this.offsets.byteLength, entries);
    const slots = new Float64Array(file.read(info.groups).buffer);
    for (let at = 0; at < slots.length; at += format.GROUP_SLOTS) {
      this.groups.push({
        from: slots[at + format.FIRST_BLOCK],
        to: slots.at(at + format.GROUP_SLOTS + format.FIRST_BLOCK) ?? entries - 1,
        dictionary: { offset: slots[at + format.DICTIONARY_OFFSET], length: slots[at + format.DICTIONARY_LENGTH] },
      });
    }
  }

  /** Its source holds until this thread's next read. */
  document(doc: number): StoredDocument {
    const block = this.blockOf(doc);
    const wanted = doc - this.firstDocs[block];
    const { bytes, ends } = this.records(block, wanted + 1);
    return readRecord(bytes, ends[wanted], ends[wanted + 1]);
  }

  /** Says that a document will be read soon. */
  expect(doc: number): void {
    const block = this.blockOf(doc);
    const { offset, length } = this.groupOf(block).dictionary;
    this.file.expect(this.offsets[block], this.offsets[block + 1]);
    this.file.expect(offset, offset + length);
  }

  /** `visit` must read nothing itself. */
  forEach(visit: (document: StoredDocument, doc: number) => void): void {
    for (const block of this.groups.flatMap((group) => this.blocksOf(group))) {
      const count = this.docsIn(block);
      const { bytes, ends } = this.records(block, count);
      for (let i = 0; i < count; i++) visit(readRecord(bytes, ends[i], ends[i + 1]), this.firstDocs[block] + i);
    }
  }

  /** Those that hold documents. */
  blocksOf({ from, to }: StoredGroup): number[] {
    return Array.from({ length: to - from }, (_, i) => from + i).filter((block) => this.docsIn(block) > 0);
  }

  blockOf(doc: number): number {
    const { firstDocs } = this;
    let low = 0;
    for (let high = firstDocs.length - 2; low < high;) {
      const middle = (low + high + 1) >>> 1;
      if (firstDocs[middle] <= doc) low = middle;
      else high = middle - 1;
    }
    return low;
  }

  firstDocOf(block: number): number {
    return this.firstDocs[block];
  }

  docsIn(block: number): number {
    return this.firstDocs[block + 1] - this.firstDocs[block];
  }

  /** A view of a block, or a copy if it is large. */
  compressed(block: number): Buffer {
    const offset = this.offsets[block];
    const length = this.offsets[block + 1] - offset;
    if (length > BUFFER_BYTES) return this.file.read({ offset, length });
    const start = this.file.view(offset, length);
    return this.file.workspace.u8.subarray(start, start + length);
  }

  /** At least the first `count` records of a block. */
  records(block: number, count: number): Records {
    const { u8, kernels, buffer } = this.file.workspace;
    const compressed = this.compressed(block);
    const reader = new ByteReader(compressed);
    const ends = [0];
    for (let i = 0, docs = this.docsIn(block); i < docs; i++) ends.push(ends[i] + reader.varint());
    const total = ends[ends.length - 1];
    if (total > format.SMALL_BLOCK_BYTES_MAX)
      return { bytes: unpackLarge(compressed.subarray(reader.position), total), ends };

    // The kernel reads block and dictionary together, and only one of them can be a view.
    const packed = buffer + format.BLOCK_ROOM;
    kernels.copy(packed, compressed.byteOffset + reader.position, compressed.length - reader.position);
    const { offset, length } = this.groupOf(block).dictionary;
    kernels.decompress(packed, this.file.view(offset, length) + length, buffer, ends[count]);
    return { bytes: u8.subarray(buffer, buffer + total), ends };
  }

  private groupOf(block: number): StoredGroup {
    const { groups } = this;
    let low = 0;
    for (let high = groups.length - 1; low < high;) {
      const middle = (low + high) >>> 1;
      if (groups[middle].to <= block) low = middle + 1;
      else high = middle;
    }
    return groups[low];
  }
}

function unpackLarge(packed: Buffer, length: number): Buffer {
  const prefix = Buffer.allocUnsafe(4);
  prefix.writeUInt32LE(length);
  return uncompressSync(Buffer.concat([prefix, packed]));
}
