import type { Column } from '../../segment/columns/column.js';
import type { Leaf } from '../../segment/leaf.js';
import { type BlockCollector, type Collector, type DocBlock, NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { AggregationMemory } from '../memory.js';
import { type PortableNumber, toPortable } from '../portable.js';
import type { ValueRows } from '../values/value-reader.js';
import type { ValueSchema } from '../values/value-schema.js';
import type { NumberSource } from '../values/value-source.js';
import { Totals } from './totals.js';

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

/** Gathers the count, sum, minimum and maximum of a field's numbers. */
export class SummaryCollector implements Collector<SummaryPartial, ValueSchema> {
  readonly schema: ValueSchema;
  private readonly totals: Totals;
  private readonly mins: BucketSlots<Float64Array>;
  private readonly maxes: BucketSlots<Float64Array>;

  constructor(
    private readonly source: NumberSource,
    private readonly parts: readonly SummaryPart[],
    memory: AggregationMemory,
  ) {
    this.schema = source.schema;
    this.totals = new Totals(memory);
    this.mins = new BucketSlots(Float64Array, memory, Infinity);
    this.maxes = new BucketSlots(Float64Array, memory, -Infinity);
  }

  forLeaf(leaf: Leaf): BlockCollector {
    const { reader } = this.source;
    const wantsTotal = this.parts.includes('total');
    const wantsExtremes = this.parts.includes('extremes');
    const column = reader.columnIn(leaf);
    const collect = reader.forLeaf(leaf, (rows) => {
      if (wantsExtremes) this.widenExtremes(rows);
      if (wantsTotal) this.totals.add(rows, !rows.isSpread && column?.sumsExactlyIn(rows.window));
    });
    if (wantsTotal || column === undefined) return collect;
    return (block) => {
      if (isWholeWindow(block, leaf) && column.hasOneEachIn(block.window)) this.takeBounds(block, column);
      else collect(block);
    };
  }

  partial(bucket: number): SummaryPartial {
    const { totals, mins, maxes } = this;
    const sum = toPortable(totals.sum(bucket));
    return [
      totals.count(bucket),
      sum,
      totals.lost(bucket),
      toPortable(mins.get(bucket)),
      toPortable(maxes.get(bucket)),
    ];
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
