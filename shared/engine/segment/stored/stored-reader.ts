import { uncompressSync } from 'lz4-napi';
import { ByteReader } from '../../encoding/byte-reader.js';
import { BUFFER_BYTES } from '../../kernels/workspace.js';
import type { PagedFile } from '../file/paged-file.js';
import type { Extent } from '../file/pages.js';
import { readRecord, type StoredDocument } from './record.js';

/** Reads what ./stored-writer.ts wrote. */
export class StoredReader {
  readonly blockCount: number;
  private readonly table: Float64Array;

  constructor(
    private readonly file: PagedFile,
    table: Extent,
  ) {
    this.table = new Float64Array(file.read(table).buffer);
    this.blockCount = this.table.length / 2 - 1;
  }

  /** Its source holds until this thread's next read. */
  document(doc: number): StoredDocument {
    const block = this.blockOf(doc);
    const wanted = doc - this.firstDocOf(block);
    const { bytes, ends } = this.records(block, wanted + 1);
    return readRecord(bytes, ends[wanted], ends[wanted + 1]);
  }

  /** `visit` must read nothing itself. */
  forEach(visit: (document: StoredDocument, doc: number) => void): void {
    for (let block = 0; block < this.blockCount; block++) {
      const first = this.firstDocOf(block);
      const count = this.firstDocOf(block + 1) - first;
      const { bytes, ends } = this.records(block, count);
      for (let i = 0; i < count; i++) visit(readRecord(bytes, ends[i], ends[i + 1]), first + i);
    }
  }

  firstDocOf(block: number): number {
    return this.table[block * 2];
  }

  /** A view of a block, or a copy if it is large. */
  compressed(block: number): Buffer {
    const { offset, length } = this.extentOf(block);
    if (length > BUFFER_BYTES) return this.file.read({ offset, length });
    const start = this.file.view(offset, length);
    return this.file.workspace.u8.subarray(start, start + length);
  }

  /** The first `count` records of a block, until this thread's next read. Record `i` is `bytes[ends[i]..ends[i + 1])`. */
  records(block: number, count: number): { bytes: Buffer; ends: number[] } {
    const { u8, kernels, buffer } = this.file.workspace;
    const compressed = this.compressed(block);
    const reader = new ByteReader(compressed);
    const ends = [0];
    for (let i = 0, docs = this.firstDocOf(block + 1) - this.firstDocOf(block); i < docs; i++) {
      ends.push(ends[i] + reader.varint());
    }
    const total = ends[ends.length - 1];
    if (Math.max(total, compressed.length) > BUFFER_BYTES) {
      return { bytes: uncompressSync(Buffer.from(compressed.subarray(reader.position))), ends };
    }
    kernels.decompress(compressed.byteOffset + reader.position + 4, buffer, ends[count]);
    return { bytes: u8.subarray(buffer, buffer + total), ends };
  }

  private extentOf(block: number): Extent {
    const offset = this.table[block * 2 + 1];
    return { offset, length: this.table[block * 2 + 3] - offset };
  }

  blockOf(doc: number): number {
    let low = 0;
    for (let high = this.blockCount - 1; low < high;) {
      const middle = (low + high + 1) >>> 1;
      if (this.firstDocOf(middle) <= doc) low = middle;
      else high = middle - 1;
    }
    return low;
  }
}
