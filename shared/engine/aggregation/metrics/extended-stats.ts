import { illegalArgument } from '#shared/errors/common.js';
import { encodeDouble } from '#shared/json/float.js';
import { TIME_MS_MAX } from '#shared/time/calendar.js';
import type { Aggregation, Definition } from '../aggregation.js';
import { readValueOptions } from '../values/value-options.js';
import { type Formatter, formatterOf, leadingSchema, type ValueSchema } from '../values/value-schema.js';
import { numberSource } from '../values/value-source.js';
import { Double, FIGURE, type Result } from '../result.js';
import { showStats } from './stats.js';
import { SummaryCollector, type SummaryPartial } from './summary-collector.js';
import { summarize, type Summary } from './summary.js';
import { aside, derivedReader } from '../values/derived-reader.js';

type ExtendedPartial = readonly [values: SummaryPartial, squares: SummaryPartial];
type Figures = Record<string, number>;

export function parseExtendedStats(definition: Definition): Aggregation<ExtendedPartial, ValueSchema> {
  const values = readValueOptions(definition.options);
  const sigma = readSigma(definition);
  const join = (partials: readonly ExtendedPartial[]): [Summary, number] => [
    summarize(partials.map(([own]) => own)),
    summarize(partials.map(([, squares]) => squares)).sum,
  ];
  return {
    collector(context) {
      const source = numberSource(values, 'real', aside(context));
      const reader = derivedReader(source.reader, context, () => (rows, at, out) => out.add(rows.values[at] ** 2));
      const plain = new SummaryCollector(source, ['total', 'extremes'], context.memory);
      const squares = new SummaryCollector({ ...source, reader }, ['total'], context.memory);
      return {
        schema: source.schema,
        forLeaf(leaf) {
          const both = [plain.forLeaf(leaf), squares.forLeaf(leaf)];
          return (block) => both.forEach((collect) => collect(block));
        },
        partial: (bucket) => [plain.partial(bucket), squares.partial(bucket)],
      };
    },
    reducer(schemas) {
      const format = formatterOf(leadingSchema(schemas), values);
      return { reduce: (partials) => showExtendedStats(...join(partials), sigma, format) };
    },
    metric(name = '') {
      if (!figuresOf(...join([]), sigma).has(name)) return undefined;
      return { read: (partials) => figuresOf(...join(partials), sigma).get(name)! };
    },
  };
}

export function readSigma({ name, options }: Pick<Definition, 'name' | 'options'>): number {
  const sigma = options.number('sigma') ?? 2;
  if (sigma >= 0) return sigma;
  throw illegalArgument(`[sigma] must be greater than or equal to 0. Found [${encodeDouble(sigma)}] in [${name}]`);
}

export function showExtendedStats(
  summary: Summary,
  squares: number,
  sigma: number,
  format: Formatter | undefined,
): Result {
  const { spread, bounds } = spreadOf(summary, squares, sigma);
  const isEmpty = summary.count === 0;
  const numbers = (figures: Figures): Result =>
    Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, isEmpty ? null : new Double(value)]));
  const strings = (figures: Figures, suffix: string): Result =>
    Object.fromEntries(Object.entries(figures).map(([name, value]) => [name + suffix, spell(value, format)]));
  return {
    ...showStats(summary, format),
    ...numbers(spread),
    std_deviation_bounds: numbers(bounds),
    ...(format &&
      !isEmpty && { ...strings(spread, '_as_string'), std_deviation_bounds_as_string: strings(bounds, '') }),
    [FIGURE]: (name) => figuresOf(summary, squares, sigma).get(name),
  };
}

/** The square of a date is no date. */
function spell(value: number, format: Formatter | undefined): string | undefined {
  return Math.abs(value) <= TIME_MS_MAX ? format?.(value) : String(value);
}

/** Under the names that paths use. */
function figuresOf(summary: Summary, squares: number, sigma: number): Map<string, number> {
  const { spread, bounds } = spreadOf(summary, squares, sigma);
  const namedBounds = Object.entries(bounds).map(([name, value]) => [`std_${name}`, value] as const);
  return new Map([...Object.entries({ ...summary, ...spread }), ...namedBounds]);
}

function spreadOf({ count, sum, avg }: Summary, squares: number, sigma: number): { spread: Figures; bounds: Figures } {
  const deviations = Math.max(0, squares - (sum * sum) / count);
  const [variance, sampleVariance] = [deviations / count, deviations / (count - 1)];
  const [deviation, sampleDeviation] = [Math.sqrt(variance), Math.sqrt(sampleVariance)];
  return {
    spread: {
      sum_of_squares: squares,
      variance,
      variance_population: variance,
      variance_sampling: sampleVariance,
      std_deviation: deviation,
      std_deviation_population: deviation,
      std_deviation_sampling: sampleDeviation,
    },
    bounds: {
      upper: avg + deviation * sigma,
      lower: avg - deviation * sigma,
      upper_population: avg + deviation * sigma,
      lower_population: avg - deviation * sigma,
      upper_sampling: avg + sampleDeviation * sigma,
      lower_sampling: avg - sampleDeviation * sigma,
    },
  };
}
