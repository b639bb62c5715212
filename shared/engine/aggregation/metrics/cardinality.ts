import { illegalArgument } from '#shared/errors/common.js';
import type { Leaf } from '../../segment/leaf.js';
import { type Aggregation, type CollectContext, type Collector, type Definition, NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { TermKeys } from '../keys/keys.js';
import { termKeys } from '../keys/term-keys.js';
import { readValueOptions, type ValueOptions } from '../values/value-options.js';
import type { RowsCollector } from '../values/value-reader.js';
import { valueSource } from '../values/value-source.js';
import { soleMetric } from './single-value.js';
import { BucketSketches } from './sketches/bucket-sketches.js';
import { hashBytes, hashNumber, HIGH_SEED, LOW_SEED } from './sketches/hash.js';
import { HyperLogLog, type HyperLogLogPartial, precisionFor } from './sketches/hyperloglog.js';

const DEFAULT_THRESHOLD = 3000;

type Sketches = BucketSketches<HyperLogLog>;

export function parseCardinality({ name, options }: Definition): Aggregation<HyperLogLogPartial, null> {
  const values = readValueOptions(options);
  const threshold = options.integer('precision_threshold') ?? DEFAULT_THRESHOLD;
  if (threshold < 0) {
    throw illegalArgument(`[precisionThreshold] must be greater than or equal to 0. Found [${threshold}] in [${name}]`);
  }
  const precision = precisionFor(threshold);
  const count = (partials: readonly HyperLogLogPartial[]): number => {
    const sketch = new HyperLogLog(precision);
    for (const partial of partials) sketch.merge(partial);
    return sketch.count();
  };
  return {
    collector: (context) => collector(values, precision, context),
    reducer: () => ({ reduce: (partials) => ({ value: count(partials) }) }),
    metric: soleMetric(count),
  };
}

function collector(
  values: ValueOptions,
  precision: number,
  context: CollectContext,
): Collector<HyperLogLogPartial, null> {
  const source = valueSource(values, 'text', context);
  const sketches = new BucketSketches((reserve) => new HyperLogLog(precision, reserve), context.memory);
  const adderFor = source.terms ? termAdder(termKeys(source, context), sketches, context) : () => numberAdder(sketches);
  return {
    schema: null,
    forLeaf: (leaf) => source.reader.forLeaf(leaf, adderFor(leaf)),
    partial: (bucket) => sketches.peek(bucket).partial(),
  };
}

function numberAdder(sketches: Sketches): RowsCollector {
  return ({ count, buckets, values, residuals, at }) => {
    for (let i = 0; i < count; i++) {
      const value = values[at[i]];
      const residual = residuals?.[at[i]] ?? 0;
      sketches.of(buckets[i]).add(hashNumber(value, residual, HIGH_SEED), hashNumber(value, residual, LOW_SEED));
    }
  };
}

/** Spells out and hashes each term once. */
function termAdder(
  keys: TermKeys,
  sketches: Sketches,
  { memory, scratch }: CollectContext,
): (leaf: Leaf) => RowsCollector {
  const { ids } = scratch;
  /** Three slots for each term: the bucket that it was last added to, and its hash. */
  const known = new BucketSlots(Int32Array, memory, NONE);
  return (leaf) => {
    const identify = keys.forLeaf(leaf);
    return (rows) => {
      const { count, buckets } = rows;
      identify(rows, ids);
      const slots = known.covering(3 * keys.limit);
      for (let i = 0; i < count; i++) {
        const at = 3 * ids[i];
        if (slots[at] === buckets[i]) continue;
        if (slots[at] === NONE) {
          const term = keys.termOf(ids[i]) as Buffer;
          slots[at + 1] = hashBytes(term, HIGH_SEED);
          slots[at + 2] = hashBytes(term, LOW_SEED);
        }
        slots[at] = buckets[i];
        sketches.of(buckets[i]).add(slots[at + 1], slots[at + 2]);
      }
    };
  };
}
