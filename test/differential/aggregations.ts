import type { JsonObject } from '#shared/json/json.js';
import type { Draw, Generator } from './draw.js';

/** With every term sent by every shard, the counts are exact. */
const ALL_TERMS = { shard_size: 5000 };

const numberField = (draw: Draw): string => draw.pick('price', 'links', 'sizes');
const ofNumbers: Generator = (draw) => ({ field: numberField(draw), missing: draw.maybe(7) });
const twoFilters = (draw: Draw): JsonObject => ({ filters: { a: draw.inner(), b: draw.inner() } });

export const METRICS: Record<string, Generator> = {
  min: ofNumbers,
  max: (draw) => draw.pick<JsonObject>(ofNumbers(draw), { field: 'when' }),
  sum: (draw) => draw.pick<JsonObject>(ofNumbers(draw), { script: "doc['links'].value * 2" }),
  avg: ofNumbers,
  stats: ofNumbers,
  extended_stats: ofNumbers,
  value_count: (draw) => ({ field: draw.pick('tags', 'price', 'address') }),
  weighted_avg: () => ({ value: { field: 'price' }, weight: { field: 'links' } }),
  cardinality: (draw) => ({ field: draw.pick('tags', 'kind', 'sizes') }),
  percentiles: (draw) => ({
    field: numberField(draw),
    percents: [0, 50, 90, 100],
    hdr: { number_of_significant_value_digits: 3 },
  }),
  percentile_ranks: (draw) => ({
    field: numberField(draw),
    values: [5, 20],
    hdr: { number_of_significant_value_digits: 3 },
  }),
  median_absolute_deviation: () => ({ field: 'price' }),
  scripted_metric: () => ({
    init_script: 'state.sum = 0L',
    map_script: "state.sum += doc['links'].size() == 0 ? 0 : doc['links'].value",
    combine_script: 'state.sum',
    reduce_script: 'long sum = 0; for (part in states) if (part != null) sum += part; return sum',
  }),
  geo_bounds: () => ({ field: 'place' }),
  geo_centroid: () => ({ field: 'place' }),
  top_hits: (draw) => ({ size: 2, sort: [{ n: draw.pick('asc', 'desc') }], _source: ['title'] }),
};

/** Those that take sub-aggregations. */
export const BUCKETS: Record<string, Generator> = {
  terms: (draw) => ({
    field: draw.pick('tags', 'kind', 'links', 'open', 'sizes'),
    size: draw.maybe(3),
    order: draw.maybe<JsonObject>({ _key: 'desc' }, { _key: 'asc' }),
    ...ALL_TERMS,
  }),
  multi_terms: () => ({ terms: [{ field: 'kind' }, { field: 'tags' }], size: 100, ...ALL_TERMS }),
  rare_terms: (draw) => ({ field: 'links', max_doc_count: draw.between(1, 3) }),
  // Without a filter, the peer's background counts deleted and nested documents too.
  significant_terms: () => ({
    field: 'tags',
    background_filter: { exists: { field: 'n' } },
    size: 20,
    min_doc_count: 2,
    ...ALL_TERMS,
  }),
  histogram: (draw) => ({
    field: draw.pick('sizes', 'links'),
    interval: draw.pick(7, 25),
    offset: draw.maybe(2),
    min_doc_count: draw.maybe(1),
  }),
  date_histogram: (draw) => ({
    field: 'when',
    ...draw.pick<JsonObject>({ calendar_interval: draw.pick('month', 'quarter', 'week') }, { fixed_interval: '20d' }),
    time_zone: draw.pick('Europe/Paris', 'America/Sao_Paulo', 'Australia/Lord_Howe', '+05:30'),
    // The peer can run out of memory filling gaps around a change of the clocks.
    min_doc_count: 1,
  }),
  auto_date_histogram: (draw) => ({ field: 'when', buckets: draw.pick(5, 14) }),
  range: (draw) => ({
    field: numberField(draw),
    keyed: draw.maybe(true),
    ranges: [{ to: 5 }, { from: 3, to: 20 }, { from: 20 }],
  }),
  date_range: (draw) => ({ field: 'when', ranges: [{ to: draw.daysFromEntry(0) }, { from: draw.daysFromEntry(-30) }] }),
  ip_range: () => ({ field: 'address', ranges: [{ mask: '10.1.0.0/16' }, { from: '10.2.128.0' }] }),
  missing: (draw) => ({ field: draw.pick('price', 'tags') }),
  filter: (draw) => draw.inner(),
  filters: (draw) => ({ ...twoFilters(draw), other_bucket: draw.maybe(true) }),
  adjacency_matrix: twoFilters,
  geo_distance: ({ entry }) => ({
    field: 'place',
    origin: entry.place,
    unit: 'km',
    ranges: [{ to: 300 }, { from: 300, to: 900 }],
  }),
  geohash_grid: () => ({ field: 'place', precision: 1 }),
  geotile_grid: () => ({ field: 'place', precision: 3 }),
  children: () => ({ type: 'note' }),
  parent: () => ({ type: 'note' }),
};

/** Those that must stand at the top. */
export const TOP_BUCKETS: Record<string, Generator> = {
  global: () => ({}),
  sampler: () => ({ shard_size: 5000 }),
  diversified_sampler: () => ({ field: 'n', shard_size: 5000 }),
  composite: (draw) => ({
    size: draw.between(3, 15),
    sources: [
      { tag: { terms: { field: 'tags', order: draw.maybe('desc'), missing_bucket: draw.maybe(true) } } },
      { links: { histogram: { field: 'links', interval: 4 } } },
    ],
  }),
};

const withTotals = (more: JsonObject): JsonObject => ({
  histogram: { field: 'sizes', interval: 10 },
  aggs: { total: { sum: { field: 'links' } }, ...more },
});
const inHistogram = (type: string, body: JsonObject): JsonObject => ({
  series: withTotals({ piped: { [type]: body } }),
});
const besideHistogram = (type: string): JsonObject => ({
  series: withTotals({}),
  piped: { [type]: { buckets_path: 'series>total' } },
});
const BOTH_PATHS = { total: 'total', count: '_count' };

/** Those that need others around them. Each gives a whole `aggs` object. */
export const ARRANGEMENTS: Record<string, Generator> = {
  nested: () => ({ reviews: { nested: { path: 'reviews' }, aggs: { stars: { stats: { field: 'reviews.stars' } } } } }),
  reverse_nested() {
    const back = { reverse_nested: {}, aggs: { price: { avg: { field: 'price' } } } };
    return {
      reviews: { nested: { path: 'reviews' }, aggs: { by: { terms: { field: 'reviews.author' }, aggs: { back } } } },
    };
  },
  significant_text() {
    const words = { field: 'title', background_filter: { exists: { field: 'n' } }, size: 5000, ...ALL_TERMS };
    return { significant_text: { significant_text: { ...words, include: 's.*' } } };
  },
  derivative: () => inHistogram('derivative', { buckets_path: 'total' }),
  cumulative_sum: (draw) => inHistogram('cumulative_sum', { buckets_path: draw.pick('total', '_count') }),
  serial_diff: () => inHistogram('serial_diff', { buckets_path: 'total', lag: 2 }),
  moving_avg: (draw) =>
    inHistogram('moving_avg', { buckets_path: 'total', model: draw.pick('simple', 'linear', 'ewma') }),
  moving_fn: (draw) =>
    inHistogram('moving_fn', {
      buckets_path: 'total',
      window: 2,
      script: `MovingFunctions.${draw.pick('max', 'sum', 'unweightedAvg')}(values)`,
    }),
  bucket_script: () =>
    inHistogram('bucket_script', { buckets_path: BOTH_PATHS, script: 'params.total / (params.count + 1)' }),
  bucket_selector: () =>
    inHistogram('bucket_selector', { buckets_path: BOTH_PATHS, script: 'params.total > 3 * params.count' }),
  bucket_sort: () => inHistogram('bucket_sort', { sort: [{ total: 'desc' }, { _key: 'asc' }], size: 3 }),
  ...Object.fromEntries(
    ['avg', 'sum', 'min', 'max', 'stats', 'extended_stats', 'percentiles'].map((name) => [
      `${name}_bucket`,
      () => besideHistogram(`${name}_bucket`),
    ]),
  ),
};
