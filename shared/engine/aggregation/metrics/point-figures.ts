import type { Collector, CollectContext } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import { type PortableNumber, toPortable } from '../portable.js';
import { type PointOptions, pointSource } from '../values/point-source.js';

/** A few numbers for each bucket, which each of its points changes. */
export interface PointFigures {
  readonly count: number;
  readonly initial: number;
  /** The bucket's figures are those of `slots` from `first` on. */
  add(slots: Float64Array, first: number, lat: number, lon: number): void;
}

export function pointCollector(
  options: PointOptions,
  figures: PointFigures,
  context: CollectContext,
): Collector<PortableNumber[], null> {
  const pointsIn = pointSource(options, context);
  const all = new BucketSlots(Float64Array, context.memory, figures.initial);
  return {
    schema: null,
    forLeaf(leaf) {
      const read = pointsIn(leaf);
      return (block) => {
        const slots = all.covering(block.bucketLimit * figures.count);
        let row = 0;
        const add = (lat: number, lon: number): void =>
          figures.add(slots, block.buckets[row] * figures.count, lat, lon);
        for (; row < block.count; row++) read(block, row, add);
      };
    },
    partial: (bucket) =>
      Array.from({ length: figures.count }, (_, i) => toPortable(all.get(bucket * figures.count + i))),
  };
}
