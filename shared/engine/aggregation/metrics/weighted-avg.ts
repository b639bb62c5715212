import type { Aggregation, CollectContext, Collector, Definition } from '../aggregation.js';
import { cannotExecute } from '../errors.js';
import { readNested } from '../options.js';
import { computedReader } from '../values/derived-reader.js';
import { RowValues } from '../values/row-values.js';
import { readValueOptions, type ValueOptions } from '../values/value-options.js';
import { formatterOf, leadingSchema, type ValueSchema } from '../values/value-schema.js';
import { numberSource } from '../values/value-source.js';
import { showValue, soleMetric } from './single-value.js';
import { SummaryCollector, type SummaryPartial } from './summary-collector.js';
import { summarize } from './summary.js';

type WeightedPartial = readonly [products: SummaryPartial, weights: SummaryPartial];

export function parseWeightedAvg({ options }: Definition): Aggregation<WeightedPartial, ValueSchema> {
  const [value, weight] = ['value', 'weight'].map((key) => ({
    ...readNested(key, options.object(key) ?? options.missing(key), readValueOptions),
    reader: options.name,
  }));
  const display = { format: options.string('format') };
  return {
    collector: (context) => collector(value, weight, context),
    reducer(schemas) {
      const format = formatterOf(leadingSchema(schemas), display);
      return { reduce: (partials) => showValue(average(partials), format) };
    },
    metric: soleMetric(average),
  };
}

function collector(
  value: ValueOptions,
  weight: ValueOptions,
  context: CollectContext,
): Collector<WeightedPartial, ValueSchema> {
  const source = numberSource(value, 'real', context);
  const values = new RowValues(source.reader, context);
  const weights = new RowValues(numberSource(weight, 'real', context).reader, context);
  /** Sums something of each value and its document's weight. */
  const sumOf = (term: (value: number, weight: number) => number): SummaryCollector => {
    const reader = computedReader(context, () => (_, row, out) => {
      const weightCount = weights.starts[row + 1] - weights.starts[row];
      if (weightCount > 1) throw cannotExecute('Encountered more than one weight for a single document.');
      if (weightCount === 0) return;
      const own = weights.values[weights.starts[row]];
      for (let at = values.starts[row]; at < values.starts[row + 1]; at++) out.add(term(values.values[at], own));
    });
    return new SummaryCollector({ ...source, reader }, ['total'], context.memory);
  };
  const [products, total] = [sumOf((x, by) => x * by), sumOf((_, by) => by)];
  return {
    schema: source.schema,
    forLeaf(leaf) {
      const steps = [values, weights, products, total].map((step) => step.forLeaf(leaf));
      return (block) => steps.forEach((step) => step(block));
    },
    partial: (bucket) => [products.partial(bucket), total.partial(bucket)],
  };
}

function average(partials: readonly WeightedPartial[]): number {
  const totalWeight = summarize(partials.map(([, weights]) => weights)).sum;
  return totalWeight === 0 ? NaN : summarize(partials.map(([products]) => products)).sum / totalWeight;
}
