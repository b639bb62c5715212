import { NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { AggregationMemory } from '../memory.js';
import type { ValueRows } from '../values/value-reader.js';

// Each bucket has three slots. The kernels know them too.
const SUM = 0;
const LOST = 1;
const COUNT = 2;
const SLOTS = 3;

/** Exactly what `sum`, the double nearest to `a + b`, lacks of it: Knuth's two-sum. */
export function roundingLoss(a: number, b: number, sum: number): number {
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

/**
 * Counts and sums each bucket's values, and keeps what rounding took from the sum. Kahan's summation would do as well,
 * but each of its steps waits for four additions of the step before.
 */
export class Totals {
  private readonly slots: BucketSlots<Float64Array>;

  constructor(private readonly memory: AggregationMemory) {
    this.slots = new BucketSlots(Float64Array, memory);
  }

  /** `isExact` promises that no sum of some of the rows needs rounding. */
  add(rows: ValueRows, isExact = false): void {
    const { count, values, at, buckets, soleBucket } = rows;
    const slots = this.slots.covering(rows.bucketLimit * SLOTS);
    if (!this.memory.isInArena(slots)) return addOnHeap(rows, slots);
    const { kernels, buffer } = this.memory.workspace;
    if (soleBucket === NONE) {
      (isExact ? kernels.addToExactTotals : kernels.addToTotals)(
        values.byteOffset,
        at.byteOffset,
        buckets.byteOffset,
        count,
        slots.byteOffset,
        rows.bucketLimit,
        buffer,
      );
    } else {
      const total = slots.byteOffset + soleBucket * SLOTS * slots.BYTES_PER_ELEMENT;
      kernels.addToOneTotal(values.byteOffset, at.byteOffset, count, total);
    }
  }

  count(bucket: number): number {
    return this.slots.get(bucket * SLOTS + COUNT);
  }

  sum(bucket: number): number {
    return this.slots.get(bucket * SLOTS + SUM);
  }

  lost(bucket: number): number {
    return Number.isFinite(this.sum(bucket)) ? this.slots.get(bucket * SLOTS + LOST) : 0;
  }
}

function addOnHeap({ count, values, at, buckets }: ValueRows, slots: Float64Array): void {
  for (let i = 0; i < count; i++) {
    const first = buckets[i] * SLOTS;
    const value = values[at[i]];
    const before = slots[first + SUM];
    slots[first + SUM] = before + value;
    slots[first + LOST] += roundingLoss(before, value, before + value);
    slots[first + COUNT]++;
  }
}
