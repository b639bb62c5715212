// Seeded aggregations over seeded shards, against a model that groups plain objects.
import fc from 'fast-check';
import { beforeAll, expect, test } from 'vitest';
import { calendarRounding, fixedRounding } from '#shared/time/rounding.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { aggregate } from './testing/aggregate.js';

const HOUR_MS = 3_600_000;
/** The data spans a change of Berlin's clocks. */
const START_MS = Date.UTC(2021, 2, 20);
const MAPPING = {
  properties: {
    position: { type: 'integer' },
    kind: { type: 'keyword' },
    tags: { type: 'keyword' },
    status: { type: 'short' },
    wide: { type: 'long' },
    price: { type: 'double' },
    time: { type: 'date' },
    shuffled: { type: 'date' },
  },
};

const some = (value) => fc.array(value, { maxLength: 4 });
const maybe = (value) => fc.option(value, { nil: undefined, freq: 2 });
const numberFields = fc.constantFrom('status', 'wide', 'price');

const randomFields = fc.record({
  kind: fc.constantFrom('a', 'b', 'c', 'd'),
  tags: some(fc.constantFrom('', 'red', 'rose', 'green', 'grün', '\uff5e', '😀')),
  status: fc.constantFrom(200, 201, 204, 250),
  wide: some(fc.integer({ min: -6, max: 6 }).map((step) => step * 1000)),
  // Quarters, so that sums are exact in any order.
  price: maybe(fc.integer({ min: -40, max: 40 }).map((quarters) => quarters / 4)),
  shuffled: some(fc.integer({ min: 0, max: 500 }).map((hours) => START_MS + hours * HOUR_MS)),
});

const shards = [];
const liveDocs = [];

beforeAll(() => {
  let position = 0;
  for (const segmentSizes of [[9000, 1, 300], [50, 4096], []]) {
    const index = new MemoryIndex(MAPPING);
    const docs = segmentSizes.flatMap((size, segment) => {
      const batch = fc.sample(randomFields, { seed: position, numRuns: size }).map((fields) => ({
        ...fields,
        // Each segment has some terms of its own, and one lacks a field.
        tags: fields.tags.map((tag) => (tag === 'red' ? `red${segment}` : tag)),
        wide: size === 300 ? [] : fields.wide,
        time: START_MS + position * 90_000,
        position: position++,
      }));
      index.addSegment(batch);
      return batch;
    });
    const isDeleted = (doc) => doc > 8000 && doc % 7 === 0;
    index.delete([...docs.keys()].filter(isDeleted));
    shards.push(index);
    liveDocs.push(...docs.filter((_, doc) => !isDeleted(doc)));
  }
});

const metric = fc
  .tuple(
    fc.constantFrom('min', 'max', 'sum', 'avg', 'stats', 'value_count'),
    fc.record({ field: fc.oneof(numberFields, fc.constant('unmapped')), missing: maybe(fc.constant(3)) }),
  )
  .map(([type, options]) => ({ [type]: options }));

const order = maybe(
  fc
    .tuple(fc.constantFrom('_key', '_count', 'rank.avg', 'rank[max]'), fc.constantFrom('asc', 'desc'))
    .map(([path, direction]) => ({ [path]: direction })),
);

const terms = fc
  .tuple(
    fc.oneof(
      fc.record({
        field: fc.constantFrom('kind', 'tags'),
        missing: maybe(fc.constantFrom('green', 'none', '0')),
        exclude: maybe(fc.constantFrom(['a', 'green'], 'r.*|b')),
      }),
      fc.record({ field: numberFields, missing: maybe(fc.constant(0)), exclude: maybe(fc.constant([200, 1000, 1])) }),
    ),
    fc.record({ size: fc.integer({ min: 1, max: 6 }), min_doc_count: fc.constantFrom(0, 1, 1, 30), order }),
  )
  .map(([values, options]) => ({ terms: { ...values, ...options, shard_size: 1000 } }));

const histogram = fc
  .tuple(
    fc.constantFrom(
      { field: 'price', interval: 2.5 },
      { field: 'wide', interval: 2500 },
      { field: 'position', interval: 5000 },
    ),
    fc.record({
      offset: fc.constantFrom(0, 1),
      missing: maybe(fc.constant(20)),
      min_doc_count: fc.constantFrom(0, 1, 30),
      extended_bounds: maybe(fc.constant({ min: -15, max: 15 })),
      order,
    }),
  )
  .map(([values, options]) => ({ histogram: { ...values, ...options } }));

const dateHistogram = fc
  .tuple(
    fc.constantFrom({ calendar_interval: 'day' }, { calendar_interval: 'month' }, { fixed_interval: '100h' }),
    fc.record({
      field: fc.constantFrom('time', 'shuffled'),
      time_zone: maybe(fc.constantFrom('Europe/Berlin', '-03:30')),
      offset: fc.constantFrom(0, 5 * HOUR_MS),
      missing: maybe(fc.constant(START_MS)),
      min_doc_count: fc.constantFrom(0, 1),
      order,
    }),
  )
  .map(([interval, options]) => ({ date_histogram: { ...interval, ...options } }));

function tree(depth) {
  if (depth === 0) return metric;
  const withChildren = ([buckets, child]) => ({ ...buckets, aggs: { rank: { stats: { field: 'price' } }, child } });
  const nested = fc.tuple(fc.oneof(terms, histogram, dateHistogram), tree(depth - 1)).map(withChildren);
  return fc.oneof({ arbitrary: nested, weight: 4 }, { arbitrary: metric, weight: 1 });
}

/** The documents of a histogram's empty bucket. No shard sends it, so no terms are listed under it. */
const GAP = [];

function valuesOf(doc, { field, missing }) {
  const values = [doc[field] ?? []].flat();
  return values.length === 0 && missing !== undefined ? [missing] : values;
}

function modelStats(docs, options) {
  const values = docs.flatMap((doc) => valuesOf(doc, options));
  const sum = values.reduce((total, value) => total + value, 0);
  if (values.length === 0) return { count: 0, min: null, max: null, avg: null, sum };
  return { count: values.length, min: Math.min(...values), max: Math.max(...values), avg: sum / values.length, sum };
}

function group(docs, options, keyOf) {
  const groups = new Map();
  for (const doc of docs) {
    for (const key of new Set(valuesOf(doc, options).map(keyOf))) {
      if (!groups.has(key)) groups.set(key, []);
      groups.get(key).push(doc);
    }
  }
  return groups;
}

function sorted(groups, options, fallback) {
  const [[path, direction]] = Object.entries(options.order ?? fallback);
  const sign = direction === 'asc' ? 1 : -1;
  const byKey = (a, b) => (typeof a.key === 'string' ? Buffer.from(a.key).compare(Buffer.from(b.key)) : a.key - b.key);
  const rankOf = (docs) => {
    if (path === '_count') return sign * docs.length;
    const { avg, max } = modelStats(docs, { field: 'price' });
    if (path === 'rank.avg') return avg === null ? Infinity : sign * avg;
    return sign * (max ?? -Infinity);
  };
  return [...groups]
    .filter(([, docs]) => docs.length >= options.min_doc_count)
    .map(([key, docs]) => ({ key, docs, rank: rankOf(docs) }))
    .sort((a, b) => (path === '_key' ? sign * byKey(a, b) : a.rank - b.rank || byKey(a, b)));
}

function shown(buckets, aggs) {
  return buckets.map(({ key, docs }) => ({ key, doc_count: docs.length, ...model(docs, aggs) }));
}

function modelTerms(docs, options, aggs) {
  const groups = group(docs, options, (value) => value);
  if (options.min_doc_count === 0 && docs !== GAP) {
    for (const key of group(liveDocs, options, (value) => value).keys()) groups.set(key, groups.get(key) ?? []);
  }
  const { exclude = [] } = options;
  const isExcluded = (key) => (Array.isArray(exclude) ? exclude.includes(key) : RegExp(`^(${exclude})$`).test(key));
  const buckets = sorted(
    [...groups].filter(([key]) => !isExcluded(key)),
    options,
    { _count: 'desc' },
  );
  return {
    doc_count_error_upper_bound: 0,
    sum_other_doc_count: buckets.slice(options.size).reduce((total, bucket) => total + bucket.docs.length, 0),
    buckets: shown(buckets.slice(0, options.size), aggs),
  };
}

function modelHistogram(docs, options, aggs, { round, next }) {
  const groups = group(docs, options, round);
  const keys = [...groups.keys(), ...Object.values(options.extended_bounds ?? {}).map(round)];
  for (let key = Math.min(...keys); key <= Math.max(...keys); key = next(key)) groups.set(key, groups.get(key) ?? GAP);
  return { buckets: shown(sorted(groups, options, { _key: 'asc' }), aggs) };
}

function roundingOf({ interval, calendar_interval: unit, fixed_interval: hours, time_zone: zone, offset }) {
  if (unit !== undefined) return calendarRounding(unit, zone, offset);
  if (hours !== undefined) return fixedRounding(parseInt(hours) * HOUR_MS, zone, offset);
  return {
    round: (value) => Math.floor((value - offset) / interval) * interval + offset,
    next: (key) => key + interval,
  };
}

function modelOne(docs, { aggs, ...definition }) {
  const [[type, options]] = Object.entries(definition);
  if (type === 'terms') return modelTerms(docs, options, aggs);
  if (type.endsWith('histogram')) return modelHistogram(docs, options, aggs, roundingOf(options));
  const stats = modelStats(docs, options);
  return type === 'stats' ? stats : { value: stats[type === 'value_count' ? 'count' : type] };
}

function model(docs, aggs) {
  return Object.fromEntries(Object.entries(aggs).map(([name, definition]) => [name, modelOne(docs, definition)]));
}

test('nested aggregations over several shards equal the model', () => {
  const range = fc.constantFrom([0, 20_000], [0, 20_000], [4000, 9400], [8990, 9060], [5, 5], [-2, -1]);
  const property = fc.property(fc.oneof(tree(1), tree(2), tree(3)), range, (top, [gte, lte]) => {
    const reply = aggregate(shards, { top }, { query: { range: { position: { gte, lte } } } });
    const matches = liveDocs.filter(({ position }) => position >= gte && position <= lte);
    const withoutStrings = JSON.parse(reply, (name, value) => (name === 'key_as_string' ? undefined : value));
    expect(withoutStrings).toEqual(model(matches, { top }));
  });
  fc.assert(property, { seed: 1, numRuns: 80 });
});
