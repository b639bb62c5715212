/**
 * Records are compressed together in small blocks, since a hit costs the decompression of half a block on average.
 *
 *   block = a varint length for each record | their total: u32 | LZ4 block of the records
 *   table = for each block and then for the end: first document: f64 | offset: f64
 */
import { compressSync } from 'lz4-napi';
import { ByteWriter } from '../../encoding/byte-writer.js';
import { DoubleList } from '../../encoding/lists.js';
import type { FileWriter } from '../file/file-writer.js';
import type { Extent } from '../file/pages.js';

const BLOCK_BYTES = 8192;

/** Nothing else may be written to the file between its first call and `finish`. */
export class StoredWriter {
  private readonly table = new DoubleList();
  private readonly records = new ByteWriter(2 * BLOCK_BYTES);
  private docCount = 0;

  constructor(private readonly out: FileWriter) {}

  add(bytes: Uint8Array, start: number, end: number): void {
    if (this.records.length === 0) this.startBlock();
    this.out.varint(end - start);
    this.records.range(bytes, start, end);
    this.docCount++;
    if (this.records.length >= BLOCK_BYTES) this.endBlock();
  }

  /** Takes over a block of another segment as it is. */
  addBlock(block: Uint8Array, docCount: number): void {
    this.endBlock();
    this.startBlock();
    this.out.section(block);
    this.docCount += docCount;
  }

  finish(): Extent {
    this.endBlock();
    this.startBlock();
    return this.out.section(this.table.view());
  }

  private startBlock(): void {
    this.table.push(this.docCount);
    this.table.push(this.out.position);
  }

  private endBlock(): void {
    if (this.records.length === 0) return;
    this.out.section(compressSync(this.records.view()));
    this.records.length = 0;
  }
}
