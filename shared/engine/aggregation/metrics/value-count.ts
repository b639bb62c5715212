import type { Aggregation, CollectContext, Collector, Definition } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import { readValueOptions, type ValueOptions } from '../values/value-options.js';
import { anyReader } from '../values/value-source.js';
import { soleMetric } from './single-value.js';

export function parseValueCount({ options }: Definition): Aggregation<number, null> {
  const values = readValueOptions(options);
  return {
    collector: (context) => countValues(values, context),
    reducer: () => ({ reduce: (counts) => ({ value: total(counts) }) }),
    metric: soleMetric(total),
  };
}

function countValues(values: ValueOptions, context: CollectContext): Collector<number, null> {
  const reader = anyReader(values, context);
  const counts = new BucketSlots(Float64Array, context.memory);
  return {
    schema: null,
    forLeaf: (leaf) =>
      reader.forLeaf(leaf, ({ count, buckets, bucketLimit }) => {
        const slots = counts.covering(bucketLimit);
        for (let i = 0; i < count; i++) slots[buckets[i]]++;
      }),
    partial: (bucket) => counts.get(bucket),
  };
}

function total(counts: readonly number[]): number {
  return counts.reduce((sum, count) => sum + count, 0);
}
