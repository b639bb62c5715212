// What min, max, sum, avg and stats share: each shows some part of one summary.
import type { Aggregation, Definition } from '../aggregation.js';
import { Double, type Result } from '../result.js';
import { readValueOptions } from '../values/value-options.js';
import { type Formatter, formatterOf, leadingSchema, type ValueSchema } from '../values/value-schema.js';
import { numberSource } from '../values/value-source.js';
import { SummaryCollector, type SummaryPart, type SummaryPartial } from './summary-collector.js';
import { roundingLoss } from './totals.js';

/** Of no values, `min` is Infinity, `max` is -Infinity and `avg` is NaN. Buckets are ordered by those too. */
export interface Summary {
  readonly count: number;
  readonly min: number;
  readonly max: number;
  readonly avg: number;
  readonly sum: number;
}

export interface SummaryView {
  readonly parts: readonly SummaryPart[];
  /** The figure that an order's path names. */
  figureOf(name: string | undefined): keyof Summary | undefined;
  show(summary: Summary, format: Formatter | undefined): Result;
}

export type SummaryAggregation = Aggregation<SummaryPartial, ValueSchema>;

export function parseSummary({ options }: Definition, view: SummaryView): SummaryAggregation {
  const values = readValueOptions(options);
  return {
    collector: (context) => new SummaryCollector(numberSource(values, 'real', context), view.parts, context.memory),
    reducer(schemas) {
      const format = formatterOf(leadingSchema(schemas), values);
      return { reduce: (partials) => view.show(summarize(partials), format) };
    },
    metric(name) {
      const figure = view.figureOf(name);
      return figure && { read: (partials) => summarize(partials)[figure] };
    },
  };
}

/** Shows one figure as `value`. */
export function singleFigure(figure: keyof Summary, part: SummaryPart): SummaryView {
  return {
    parts: [part],
    figureOf: (name) => (name === undefined || name === 'value' ? figure : undefined),
    show(summary, format) {
      const value = summary[figure];
      const isEmpty = figure !== 'sum' && !Number.isFinite(value) && summary.count === 0;
      return isEmpty ? { value: null } : { value: new Double(value), value_as_string: format?.(value) };
    },
  };
}

export function summarize(partials: readonly SummaryPartial[]): Summary {
  let [count, sum, lost, min, max] = [0, 0, 0, Infinity, -Infinity];
  for (const [shardCount, shardSum, shardLost, shardMin, shardMax] of partials) {
    const before = sum;
    sum += Number(shardSum);
    lost += shardLost + roundingLoss(before, Number(shardSum), sum);
    count += shardCount;
    min = Math.min(min, Number(shardMin));
    max = Math.max(max, Number(shardMax));
  }
  if (Number.isFinite(sum)) sum += lost;
  return { count, min, max, avg: sum / count, sum };
}
