import type { Column } from '../../segment/columns/column.js';
import type { Leaf } from '../../segment/leaf.js';
import { type BlockCollector, type Collector, type DocBlock, NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { MemoryBudget } from '../memory-budget.js';
import { type PortableNumber, toPortable } from '../portable.js';
import type { ValueRows } from '../values/value-reader.js';
import type { ValueSchema } from '../values/value-schema.js';
import type { NumberSource } from '../values/value-source.js';

/** Each is a pass over the values, so only those that a metric shows are gathered. */
export type SummaryPart = 'total' | 'extremes';

/** `lost` is what rounding took from `sum`. */
export type SummaryPartial = readonly [
  count: number,
  sum: PortableNumber,
  lost: number,
  min: PortableNumber,
  max: PortableNumber,
];

/** Exactly what `sum`, the double nearest to `a + b`, lacks of it: Knuth's two-sum. */
export function roundingLoss(a: number, b: number, sum: number): number {
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

/** Gathers the count, sum, minimum and maximum of a field's numbers. */
export class SummaryCollector implements Collector<SummaryPartial, ValueSchema> {
  readonly schema: ValueSchema;
  private readonly counts: BucketSlots<Float64Array>;
  private readonly sums: BucketSlots<Float64Array>;
  private readonly losses: BucketSlots<Float64Array>;
  private readonly mins: BucketSlots<Float64Array>;
  private readonly maxes: BucketSlots<Float64Array>;

  constructor(
    private readonly source: NumberSource,
    private readonly parts: readonly SummaryPart[],
    memory: MemoryBudget,
  ) {
    this.schema = source.schema;
    this.counts = new BucketSlots(Float64Array, memory);
    this.sums = new BucketSlots(Float64Array, memory);
    this.losses = new BucketSlots(Float64Array, memory);
    this.mins = new BucketSlots(Float64Array, memory, Infinity);
    this.maxes = new BucketSlots(Float64Array, memory, -Infinity);
  }

  forLeaf(leaf: Leaf): BlockCollector {
    const { reader } = this.source;
    const wantsTotal = this.parts.includes('total');
    const wantsExtremes = this.parts.includes('extremes');
    const collect = reader.forLeaf(leaf, (rows) => {
      if (wantsExtremes) this.widenExtremes(rows);
      if (!wantsTotal) return;
      if (rows.soleBucket === NONE) this.addToTotals(rows);
      else this.addToOneTotal(rows);
    });
    const column = reader.columnIn(leaf);
    if (wantsTotal || column === undefined) return collect;
    return (block) => {
      if (isWholeWindow(block, leaf) && column.hasOneEachIn(block.window)) this.takeBounds(block, column);
      else collect(block);
    };
  }

  partial(bucket: number): SummaryPartial {
    const { counts, sums, losses, mins, maxes } = this;
    const sum = sums.get(bucket);
    const lost = Number.isFinite(sum) ? losses.get(bucket) : 0;
    return [counts.get(bucket), toPortable(sum), lost, toPortable(mins.get(bucket)), toPortable(maxes.get(bucket))];
  }

  /** Kahan's summation would be as exact, but each of its steps waits for four additions of the step before. */
  private addToTotals({ count, values, at, buckets, bucketLimit }: ValueRows): void {
    const counts = this.counts.covering(bucketLimit);
    const sums = this.sums.covering(bucketLimit);
    const losses = this.losses.covering(bucketLimit);
    for (let i = 0; i < count; i++) {
      const bucket = buckets[i];
      const value = values[at[i]];
      const before = sums[bucket];
      const sum = before + value;
      sums[bucket] = sum;
      losses[bucket] += roundingLoss(before, value, sum);
      counts[bucket]++;
    }
  }

  private addToOneTotal({ count, values, at, soleBucket: bucket }: ValueRows): void {
    let sum = this.sums.get(bucket);
    let lost = this.losses.get(bucket);
    for (let i = 0; i < count; i++) {
      const value = values[at[i]];
      const before = sum;
      sum += value;
      lost += roundingLoss(before, value, sum);
    }
    this.sums.set(bucket, sum);
    this.losses.set(bucket, lost);
    this.counts.set(bucket, this.counts.get(bucket) + count);
  }

  private widenExtremes({ count, values, at, buckets, bucketLimit }: ValueRows): void {
    const mins = this.mins.covering(bucketLimit);
    const maxes = this.maxes.covering(bucketLimit);
    for (let i = 0; i < count; i++) {
      const bucket = buckets[i];
      const value = values[at[i]];
      if (value < mins[bucket]) mins[bucket] = value;
      if (value > maxes[bucket]) maxes[bucket] = value;
    }
  }

  private takeBounds({ window, soleBucket: bucket }: DocBlock, column: Column): void {
    this.mins.set(bucket, Math.min(this.mins.get(bucket), column.minIn(window)));
    this.maxes.set(bucket, Math.max(this.maxes.get(bucket), column.maxIn(window)));
  }
}

function isWholeWindow({ window, count, soleBucket }: DocBlock, { segment }: Leaf): boolean {
  return soleBucket !== NONE && count === segment.docsIn(window);
}
