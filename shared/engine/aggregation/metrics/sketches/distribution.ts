import type { Collector, CollectContext } from '../../aggregation.js';
import type { ValueOptions } from '../../values/value-options.js';
import type { ValueSchema } from '../../values/value-schema.js';
import { numberSource } from '../../values/value-source.js';
import { BucketSketches } from './bucket-sketches.js';

/** Values, each with how many it stands for. */
export type Weighted = readonly [values: readonly number[], weights: readonly number[]];

/** How some numbers are spread. Of no numbers, every answer is NaN. */
export interface Distribution {
  /** The value that a share, from 0 to 1, of the numbers lies below. */
  quantile(share: number): number;
  /** The share of the numbers that lies below a value. */
  shareBelow(value: number): number;
}

export interface DistributionSketch {
  add(value: number): void;
  partial(): Weighted;
}

/** One way to keep a distribution small. */
export interface SketchMethod {
  readonly name: string;
  sketch(reserve: (bytes: number) => void): DistributionSketch;
  join(partials: readonly Weighted[]): Distribution;
}

export function distributionCollector(
  options: ValueOptions,
  method: SketchMethod,
  context: CollectContext,
): Collector<Weighted, ValueSchema> {
  const { reader, schema } = numberSource(options, 'real', context);
  const sketches = new BucketSketches(method.sketch, context.memory);
  return {
    schema,
    forLeaf: (leaf) =>
      reader.forLeaf(leaf, ({ count, buckets, values, at }) => {
        for (let i = 0; i < count; i++) {
          if (Number.isFinite(values[at[i]])) sketches.of(buckets[i]).add(values[at[i]]);
        }
      }),
    partial: (bucket) => sketches.peek(bucket).partial(),
  };
}

/** All in one, in ascending order. */
export function joinWeighted(partials: readonly Weighted[]): Weighted {
  const values = partials.flatMap(([own]) => own);
  const weights = partials.flatMap(([, own]) => own);
  const order = [...values.keys()].sort((a, b) => values[a] - values[b]);
  return [order.map((i) => values[i]), order.map((i) => weights[i])];
}

export function sumOf(weights: readonly number[]): number {
  return weights.reduce((sum, weight) => sum + weight, 0);
}
