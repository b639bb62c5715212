import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Aggregation, Collector } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';

export function parseValueCount(options: ObjectReader): Aggregation<number> {
  const field = options.string('field') ?? options.missing('field');
  return {
    collector: () => countValues(field),
    reduce: (counts) => ({ value: counts.reduce((sum, count) => sum + count, 0) }),
  };
}

function countValues(field: string): Collector<number> {
  const counts = new BucketSlots(0);
  return {
    forLeaf({ segment }) {
      const cursor = segment.column(field)?.cursor();
      return ({ window, count, docs, buckets }) => {
        if (cursor === undefined) return;
        cursor.load(window);
        const { starts } = cursor;
        const slots = counts.covering(buckets, count);
        for (let i = 0; i < count; i++) {
          slots[buckets[i]] += starts === undefined ? 1 : starts[docs[i] + 1] - starts[docs[i]];
        }
      };
    },
    partial: (bucket) => counts.get(bucket),
  };
}
