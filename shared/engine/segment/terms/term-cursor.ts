import { ByteReader, compareBytes } from '../../encoding/byte-reader.js';
import type { TermsInfo } from '../directory.js';
import type { PagedFile } from '../file/paged-file.js';
import type { TermEntry } from '../postings/postings-cursor.js';
import type { TermIndex } from './term-index.js';
import { TERMS_PER_BLOCK } from './terms-writer.js';

/** Walks a dictionary in byte order. It starts before the first term; past the last, `rank` is the term count. */
export class TermCursor implements TermEntry {
  rank = -1;
  /** The term is `bytes[0..length)`, until the cursor moves. */
  bytes = new Uint8Array(64);
  length = 0;
  docFrequency = 0;
  pointer = 0;

  /** Where the next entry starts within its block. A view does not outlast other reads, so it is taken anew. */
  private entryStart = 0;
  private previousOffset = 0;
  private previousDoc = 0;
  private readonly reader: ByteReader;

  constructor(
    readonly file: PagedFile,
    private readonly info: TermsInfo,
    readonly index: TermIndex,
  ) {
    this.reader = new ByteReader(file.workspace.u8);
  }

  get termCount(): number {
    return this.info.termCount;
  }

  get isDone(): boolean {
    return this.rank >= this.info.termCount;
  }

  next(): boolean {
    if (this.rank + 1 >= this.info.termCount) {
      this.rank = this.info.termCount;
      return false;
    }
    const block = Math.floor((this.rank + 1) / TERMS_PER_BLOCK);
    if ((this.rank + 1) % TERMS_PER_BLOCK === 0) this.rewindTo(block);
    const start = this.viewBlock(block);
    this.readEntry();
    this.entryStart = this.reader.position - start;
    return true;
  }

  /** Moves to the first term that is not below `target`, and returns whether that equals it. */
  seek(target: Uint8Array): boolean {
    const block = Math.max(0, this.index.blockOf(target));
    const last = Math.min(this.info.termCount, (block + 1) * TERMS_PER_BLOCK) - 1;
    this.rewindTo(block);
    const start = this.viewBlock(block);
    // A term that shares more with the one before than that did with the target is below the target too.
    let matched = 0;
    while (this.rank < last) {
      const shared = this.readEntry();
      if (shared > matched) continue;
      const { bytes, length } = this;
      matched = shared;
      while (matched < length && matched < target.length && bytes[matched] === target[matched]) matched++;
      const order = compareBytes(bytes, matched, length, target, matched, target.length);
      if (order < 0) continue;
      this.entryStart = this.reader.position - start;
      return order === 0;
    }
    this.next();
    return false;
  }

  seekRank(rank: number): void {
    const block = Math.floor(rank / TERMS_PER_BLOCK);
    if (rank < this.rank || this.rank < block * TERMS_PER_BLOCK) this.rewindTo(block);
    const start = this.viewBlock(block);
    while (this.rank < rank) this.readEntry();
    this.entryStart = this.reader.position - start;
  }

  /** A copy of the current term. */
  term(): Buffer {
    return Buffer.from(this.bytes.subarray(0, this.length));
  }

  private rewindTo(block: number): void {
    this.rank = block * TERMS_PER_BLOCK - 1;
    this.entryStart = this.previousOffset = this.previousDoc = 0;
  }

  private viewBlock(block: number): number {
    const start = this.file.view(this.index.offsets[block], this.index.lengths[block]);
    this.reader.position = start + this.entryStart;
    return start;
  }

  /** Returns the length of the prefix that the term shares with the one before. */
  private readEntry(): number {
    const { reader } = this;
    const shared = reader.varint();
    const length = (this.length = shared + reader.varint());
    if (length > this.bytes.length) this.grow();
    const { bytes } = this;
    for (let i = shared; i < length; i++) bytes[i] = reader.u8();
    const code = reader.varint();
    if ((code & 1) === 0) {
      this.docFrequency = code / 2;
      this.pointer = this.previousOffset += reader.varint();
    } else {
      this.docFrequency = 1;
      this.pointer = this.previousDoc += (code & 2) === 0 ? (code - 1) / 4 : -(code + 1) / 4;
    }
    this.rank++;
    return shared;
  }

  private grow(): void {
    const grown = new Uint8Array(this.length * 2);
    grown.set(this.bytes);
    this.bytes = grown;
  }
}
