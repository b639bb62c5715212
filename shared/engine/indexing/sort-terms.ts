import { compareBytes } from '../encoding/byte-reader.js';
import type { TermList } from './term-hash.js';

const INSERTION_SORT_MAX = 24;
/** One for each byte, after one for the terms that have ended. */
const BUCKETS = 257;

/** The numbers of distinct terms, in byte order: a radix sort from the first byte on. */
export function sortTerms(terms: TermList): Int32Array {
  const count = terms.starts.length - 1;
  const order = new Int32Array(count);
  for (let term = 0; term < count; term++) order[term] = term;
  // Generated ids arrive in order.
  if (isSorted(terms, count)) return order;

  const sorter = new RadixSorter(terms, order);
  const pending = [0, count, 0];
  while (pending.length > 0) {
    const depth = pending.pop() as number;
    const to = pending.pop() as number;
    const from = pending.pop() as number;
    if (to - from <= INSERTION_SORT_MAX) sorter.insertionSort(from, to, depth);
    else sorter.partition(from, to, depth, pending);
  }
  return order;
}

function isSorted({ bytes, starts }: TermList, count: number): boolean {
  for (let term = 1; term < count; term++) {
    if (compareBytes(bytes, starts[term - 1], starts[term], bytes, starts[term], starts[term + 1]) > 0) return false;
  }
  return true;
}

/** Sorts ranges of `order` whose terms share their first `depth` bytes. */
class RadixSorter {
  private readonly ends = new Int32Array(BUCKETS);
  private readonly bucketOf: Uint16Array;
  private readonly moved: Int32Array;

  constructor(
    private readonly terms: TermList,
    private readonly order: Int32Array,
  ) {
    this.bucketOf = new Uint16Array(order.length);
    this.moved = new Int32Array(order.length);
  }

  /** Groups the range by the byte at `depth`, and adds each group that needs more to `pending`. */
  partition(from: number, to: number, depth: number, pending: number[]): void {
    const { order, ends, bucketOf, moved } = this;
    const { bytes, starts } = this.terms;
    ends.fill(0);
    for (let i = from; i < to; i++) {
      const at = starts[order[i]] + depth;
      bucketOf[i] = at < starts[order[i] + 1] ? bytes[at] + 1 : 0;
      ends[bucketOf[i]]++;
    }
    for (let bucket = 0, start = from; bucket < BUCKETS; bucket++) {
      const size = ends[bucket];
      if (size > 1) pending.push(start, start + size, depth + 1);
      if (size === to - from) return;
      ends[bucket] = start;
      start += size;
    }
    for (let i = from; i < to; i++) moved[ends[bucketOf[i]]++] = order[i];
    for (let i = from; i < to; i++) order[i] = moved[i];
  }

  insertionSort(from: number, to: number, depth: number): void {
    const { order } = this;
    const { bytes, starts } = this.terms;
    for (let i = from + 1; i < to; i++) {
      const term = order[i];
      let at = i;
      for (; at > from; at--) {
        const other = order[at - 1];
        if (
          compareBytes(bytes, starts[other] + depth, starts[other + 1], bytes, starts[term] + depth, starts[term + 1]) <
          0
        )
          break;
        order[at] = other;
      }
      order[at] = term;
    }
  }
}
