import { bitWidth, ByteWriter } from '../encoding/byte-writer.js';
import { IntList } from '../encoding/lists.js';

/** Unknown outside the thread, so no document can be written to collide. Term numbers do not depend on it. */
const SEED = (Math.random() * 2 ** 32) | 0;
const EMPTY = 0;

/** Terms that lie end to end: term `t` is `bytes[starts[t]..starts[t + 1])`. */
export interface TermList {
  readonly bytes: Uint8Array;
  readonly starts: Int32Array;
}

/** Numbers distinct terms from 0, in the order of their first appearance. It makes no string and no object. */
export class TermHash {
  private readonly bytes = new ByteWriter(256);
  private readonly starts = new IntList(16);
  /** Pairs of a term's hash and its number plus one. At most half are taken. */
  private table: Int32Array;
  private hashedCount = 0;

  constructor(expectedCount = 8) {
    this.table = new Int32Array(4 << bitWidth(expectedCount));
    this.starts.push(0);
  }

  get size(): number {
    return this.starts.length - 1;
  }

  add(source: Uint8Array, start: number, end: number): number {
    let hash = SEED;
    for (let i = start; i < end; i++) hash = Math.imul(hash ^ source[i], 0x01000193);
    hash ^= hash >>> 15;

    const { table } = this;
    const mask = table.length - 2;
    let at = (hash << 1) & mask;
    for (; table[at + 1] !== EMPTY; at = (at + 2) & mask) {
      if (table[at] === hash && this.equals(table[at + 1] - 1, source, start, end)) return table[at + 1] - 1;
    }
    table[at] = hash;
    table[at + 1] = this.append(source, start, end) + 1;
    if (++this.hashedCount * 4 > table.length) this.grow();
    return this.size - 1;
  }

  /** Gives a term the next number without looking for it, and without remembering it. */
  append(source: Uint8Array, start: number, end: number): number {
    this.bytes.range(source, start, end);
    this.starts.push(this.bytes.length);
    return this.size - 1;
  }

  /** As `append`, for `count` terms that lie end to end from `start`. `ends` counts from there, and has them from `first` on. */
  appendAll(source: Uint8Array, start: number, ends: Uint32Array, first: number, count: number): void {
    const before = this.bytes.length;
    for (let i = first; i < first + count; i++) this.starts.push(before + ends[i]);
    this.bytes.range(source, start, start + ends[first + count - 1]);
  }

  list(): TermList {
    return { bytes: this.bytes.view(), starts: this.starts.view() };
  }

  private equals(term: number, source: Uint8Array, start: number, end: number): boolean {
    const { bytes } = this.bytes;
    let at = this.starts.values[term];
    if (this.starts.values[term + 1] - at !== end - start) return false;
    for (let i = start; i < end; i++) if (bytes[at++] !== source[i]) return false;
    return true;
  }

  private grow(): void {
    const old = this.table;
    const table = (this.table = new Int32Array(old.length * 4));
    const mask = table.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from + 1] === EMPTY) continue;
      let at = (old[from] << 1) & mask;
      while (table[at + 1] !== EMPTY) at = (at + 2) & mask;
      table[at] = old[from];
      table[at + 1] = old[from + 1];
    }
  }
}
