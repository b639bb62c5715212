// A date histogram that picks its interval. Each shard takes the finest unit that might do for its own dates; the
// coordinator settles on a unit for all, and joins so many of them at a time that the buckets are few enough.
import { UNIT_MS } from '#shared/time/calendar.js';
import { calendarRounding, type Rounding } from '#shared/time/rounding.js';
import { type Aggregation, type CollectContext, type Collector, type Definition, NONE } from '../../aggregation.js';
import type { AggregationGroup, GroupPartial, GroupSchema } from '../../group.js';
import { numberKeys } from '../../keys/number-keys.js';
import { PeriodKeys } from '../../keys/period-keys.js';
import { SummaryCollector } from '../../metrics/summary-collector.js';
import { BucketSlots } from '../../bucket-slots.js';
import { readAtLeast } from '../../options.js';
import { Recording } from '../../passes.js';
import { aside, derivedReader } from '../../values/derived-reader.js';
import { readValueOptions, type ValueOptions } from '../../values/value-options.js';
import { formatterOf, leadingSchema, type ValueSchema } from '../../values/value-schema.js';
import { numberSource } from '../../values/value-source.js';
import { KeyedBuckets } from '../keyed-buckets.js';
import type { MergedBucket } from '../merged-bucket.js';
import { readTimeZone } from './date-interval.js';

const UNITS = [
  { unit: 'second', symbol: 's', multiples: [1, 5, 10, 30] },
  { unit: 'minute', symbol: 'm', multiples: [1, 5, 10, 30] },
  { unit: 'hour', symbol: 'h', multiples: [1, 3, 12] },
  { unit: 'day', symbol: 'd', multiples: [1, 7] },
  { unit: 'month', symbol: 'M', multiples: [1, 3] },
  { unit: 'year', symbol: 'y', multiples: [1, 5, 10, 20, 50, 100] },
] as const;
const UNIT_NAMES = UNITS.map(({ unit }) => unit);
const BUCKETS_MAX = 2184;
/** No month or day is this much longer than usual. */
const STRETCH = 1.1;

interface Level {
  readonly symbol: string;
  readonly multiples: readonly number[];
  readonly rounding: Rounding;
  /** The most units that can be joined into few enough buckets, and a time that they certainly do not span. */
  readonly unitsMax: number;
  readonly tooLongMs: number;
}

type AutoPartial = readonly [
  level: number,
  buckets: readonly (readonly [key: number, docCount: number, children: GroupPartial])[],
];
type AutoSchema = readonly [ValueSchema, GroupSchema];

export function parseAutoDateHistogram({ options, children }: Definition): Aggregation<AutoPartial, AutoSchema> {
  const values = { ...readValueOptions(options), timeZone: readTimeZone(options) };
  const target = readAtLeast(options, 'buckets', 1) ?? 10;
  if (target > BUCKETS_MAX) throw options.error(`[buckets] must be at most ${BUCKETS_MAX}`);
  const finest = UNIT_NAMES.indexOf(options.choice('minimum_interval', UNIT_NAMES) ?? 'second');
  const levels = UNITS.slice(finest).map(({ unit, symbol, multiples }): Level => {
    const unitsMax = unit === 'year' ? Infinity : target * multiples[multiples.length - 1];
    const tooLongMs = unitsMax * UNIT_MS[unit] * STRETCH;
    return { symbol, multiples, rounding: calendarRounding(unit, values.timeZone), unitsMax, tooLongMs };
  });
  return {
    children,
    series: 'dense',
    collector: (context) => collector(values, levels, children, context),
    reducer(schemas, context) {
      const format = formatterOf(leadingSchema(schemas.map(([own]) => own)), values);
      const childSchemas = schemas.map(([, below]) => below);
      const reducer = children.reducer(childSchemas, context);
      return {
        reduce(partials) {
          const { interval, buckets } = settle(partials, levels, target);
          context.countBuckets(buckets.length);
          const shown = buckets.map(({ key, docCount, children: below }) => ({
            key_as_string: format?.(key),
            key,
            doc_count: docCount,
            aggregations: reducer.reduce(below),
          }));
          return { buckets: shown, interval };
        },
      };
    },
  };
}

function collector(
  values: ValueOptions,
  levels: readonly Level[],
  children: AggregationGroup,
  context: CollectContext,
): Collector<AutoPartial, AutoSchema> {
  const source = numberSource(values, 'date', aside(context));
  const extremes = new SummaryCollector(source, ['extremes'], context.memory);
  const chosen = new BucketSlots(Int32Array, context.memory, NONE);
  const levelOf = (parent: number): number => {
    const [, , , min, max] = extremes.partial(parent);
    return levels.findIndex(({ tooLongMs }) => Number(max) - Number(min) < tooLongMs);
  };
  const periods = levels.map(({ rounding }) => new PeriodKeys(rounding, context.memory));
  const reader = derivedReader(source.reader, context, () => (rows, index, out) => {
    if (chosen.get(out.bucket) === NONE) chosen.set(out.bucket, levelOf(out.bucket));
    const own = periods[chosen.get(out.bucket)];
    out.add(own.keyOf(own.idOf(rows.values[index])));
  });
  // A replay's rows must hold while the buckets sift theirs.
  const recording = new Recording(aside(context));
  context.afterMatches(() => recording.replay((leaf) => buckets.forLeaf(leaf)));
  const keys = numberKeys({ ...source, reader }, context);
  const buckets = new KeyedBuckets({ reader, keys, accepts: undefined, children }, context);
  const keyOf = (bucket: number): number => Number(keys.termOf(buckets.table.idOf(bucket)));
  return {
    schema: [source.schema, buckets.children.schema],
    forLeaf(leaf) {
      const steps = [extremes.forLeaf(leaf), recording.forLeaf(leaf)];
      return (block) => steps.forEach((step) => step(block));
    },
    partial: (parent) => [
      levelOf(parent),
      buckets.under(parent).map((bucket) => [keyOf(bucket), buckets.docCount(bucket), buckets.childPartials(bucket)]),
    ],
  };
}

function settle(
  partials: readonly AutoPartial[],
  levels: readonly Level[],
  target: number,
): { interval: string; buckets: MergedBucket<number>[] } {
  const sent = partials.flatMap(([, buckets]) => buckets).sort(([a], [b]) => a - b);
  if (sent.length === 0) return { interval: `1${levels[0].symbol}`, buckets: [] };
  const [first, last] = [sent[0][0], sent[sent.length - 1][0]];
  let index = Math.max(...partials.map(([level]) => level));
  let starts = startsOf(levels[index], first, last);
  while (starts.length > levels[index].unitsMax) starts = startsOf(levels[++index], first, last);

  const { multiples, symbol } = levels[index];
  const multiple = multiples.find((units) => starts.length <= units * target) ?? multiples[multiples.length - 1];
  const keys = starts.filter((_, i) => i % multiple === 0);
  const buckets = keys.map((key): MergedBucket<number> => ({ key, docCount: 0, children: [] }));
  let at = 0;
  for (const [key, docCount, children] of sent) {
    while (key >= keys[at + 1]) at++;
    buckets[at].docCount += docCount;
    buckets[at].children.push(children);
  }
  return { interval: `${multiple}${symbol}`, buckets };
}

/** Of the units from one time to another. It stops at one too many. */
function startsOf({ rounding, unitsMax }: Level, first: number, last: number): number[] {
  const starts: number[] = [];
  for (let start = rounding.round(first); start <= last && starts.length <= unitsMax; start = rounding.next(start)) {
    starts.push(start);
  }
  return starts;
}
