import { describe, expect, test } from 'vitest';
import { MemoryIndex } from '../../testing/memory-index.js';
import { aggregate } from '../testing/aggregate.js';

const types = { id: 'long', tags: 'keyword', sizes: 'long', at: 'date', ip: 'ip', place: 'geo_point' };
const mapping = { properties: Object.fromEntries(Object.entries(types).map(([name, type]) => [name, { type }])) };

// Several windows, segments and shards, with documents that have no value, one, or some.
const some = (id, every, make) => Array.from({ length: id % every }, (_, i) => make(i));
const everyDoc = Array.from({ length: 6000 }, (_, id) => ({
  id,
  tags: some(id, 4, (i) => 'abcdefg'[(id * 3 + i * 2) % 7]),
  sizes: some(id, 5, (i) => (id * 7 + i * i) % 23),
  at: Date.UTC(2020, 0, 1) + id * 60_000,
  ip: `10.0.${id % 3}.${id % 200}`,
}));
const shards = [
  new MemoryIndex(mapping).addSegment(everyDoc.slice(0, 5000)).addSegment(everyDoc.slice(5000, 5500)).delete([7]),
  new MemoryIndex(mapping).addSegment(everyDoc.slice(5500)),
];
const docs = everyDoc.filter(({ id }) => id !== 7);

const ask = (definition, search, indices = shards) => JSON.parse(aggregate(indices, { a: definition }, search)).a;
const aggs = { ids: { sum: { field: 'id' } } };
const bucketOf = (own) => ({ doc_count: own.length, ids: { value: own.reduce((sum, { id }) => sum + id, 0) } });
const tagged = (tag) => (doc) => doc.tags.includes(tag);
const sized = (from, to) => (doc) => doc.sizes.some((size) => size >= from && size < to);
const [a, c] = [{ term: { tags: 'a' } }, { term: { tags: 'c' } }];

describe.each([
  [{ filter: a }, [tagged('a')]],
  [{ missing: { field: 'sizes' } }, [(doc) => doc.sizes.length === 0]],
  [{ filters: { filters: [a, c], other_bucket: true } }, [tagged('a'), tagged('c'), (doc) => !/[ac]/.test(doc.tags)]],
  [{ range: { field: 'sizes', ranges: [{ from: 5, to: 15 }, { to: 9 }] } }, [sized(0, 9), sized(5, 15)]],
  [{ range: { field: 'sizes', script: '-_value', ranges: [{ from: -3 }] } }, [sized(0, 4)]],
  [{ ip_range: { field: 'ip', ranges: [{ mask: '10.0.1.0/24' }] } }, [({ id }) => id % 3 === 1]],
  [{ date_range: { field: 'at', ranges: [{ to: '2020-01-02' }], time_zone: '+01:00' } }, [({ id }) => id < 23 * 60]],
  [{ sampler: { shard_size: 6000 } }, [() => true]],
])('%j', (definition, tests) => {
  const check = (result, own) =>
    expect(result.buckets ?? [result]).toMatchObject(tests.map((has) => bucketOf(own.filter(has))));

  test('at the top', () => check(ask({ ...definition, aggs }), docs));

  test('under parents that share documents', () => {
    const { buckets } = ask({ terms: { field: 'tags' }, aggs: { inner: { ...definition, aggs } } });
    expect(buckets).toHaveLength(7);
    for (const { key, inner } of buckets) check(inner, docs.filter(tagged(key)));
  });
});

test('global sees past the query, and only at the top', () => {
  expect(ask({ global: {}, aggs }, { query: { match_none: {} } })).toEqual(bucketOf(docs));
  expect(() => ask({ filter: a, aggs: { all: { global: {} } } })).toThrow('top level');
});

test('an adjacency matrix has each filter and each pair that meets', () => {
  expect(ask({ adjacency_matrix: { filters: { c, a, none: { match_none: {} } } }, aggs }).buckets).toEqual([
    { key: 'a', ...bucketOf(docs.filter(tagged('a'))) },
    { key: 'a&c', ...bucketOf(docs.filter(tagged('a')).filter(tagged('c'))) },
    { key: 'c', ...bucketOf(docs.filter(tagged('c'))) },
  ]);
});

test('terms are ordered through a single bucket', () => {
  const early = { filter: { range: { id: { lt: 50 } } }, aggs };
  const { buckets } = ask({ terms: { field: 'tags', order: { 'early>ids': 'desc' } }, aggs: { early } });
  const sums = [...'abcdefg'].map((tag) => bucketOf(docs.slice(0, 49).filter(tagged(tag))).ids.value);
  expect(buckets.map((bucket) => bucket.early.ids.value)).toEqual(sums.sort((x, y) => y - x));
});

test('the pages of a composite hold every key once, in order', () => {
  const sources = [
    { tag: { terms: { field: 'tags', order: 'desc', missing_bucket: true } } },
    { size: { histogram: { field: 'sizes', interval: 10 } } },
  ];
  const pages = [ask({ composite: { sources, size: 5 }, aggs })];
  while (pages.at(-1).after_key)
    pages.push(ask({ composite: { sources, size: 5, after: pages.at(-1).after_key }, aggs }));
  const expected = [...'gfedcba', null].flatMap((tag) => {
    const own = docs.filter(tag === null ? (doc) => doc.tags.length === 0 : tagged(tag));
    return [0, 10, 20].map((size) => ({ key: { tag, size }, ...bucketOf(own.filter(sized(size, size + 10))) }));
  });
  expect(pages.flatMap(({ buckets }) => buckets)).toEqual(expected);
});

test('multi_terms counts each combination of values', () => {
  const { buckets } = ask({ multi_terms: { terms: [{ field: 'tags' }, { field: 'sizes' }], size: 200 }, aggs });
  expect(buckets).toHaveLength(7 * 23);
  for (const { key, key_as_string, ...bucket } of buckets) {
    expect(key_as_string).toBe(key.join('|'));
    expect(bucket).toEqual(bucketOf(docs.filter(tagged(key[0])).filter(sized(key[1], key[1] + 1))));
  }
});

test.each([
  [undefined, 10, '12h', 9],
  [{ range: { id: { lt: 20 } } }, 5, '5m', 4],
])('auto_date_histogram fits its interval to the matches of %j', (query, target, interval, count) => {
  const result = ask({ auto_date_histogram: { field: 'at', buckets: target }, aggs }, { query });
  expect([result.interval, result.buckets.length]).toEqual([interval, count]);
  const [first, second] = result.buckets;
  expect(first).toMatchObject(bucketOf(docs.filter(({ at }) => at < second.key)));
});

const indexOf = (field, values) =>
  new MemoryIndex(mapping).addSegment(values.map((value, id) => ({ id, [field]: value })));

test('a term that is common on one shard is rare on none', () => {
  const indices = [indexOf('tags', [...'aaabc']), indexOf('tags', [...'abd'])];
  const { buckets } = ask({ rare_terms: { field: 'tags', max_doc_count: 2 } }, {}, indices);
  expect(buckets.map(({ key, doc_count }) => key + doc_count)).toEqual(['c1', 'd1', 'b2']);
});

test('significant terms are those that the matches have more often than the rest', () => {
  const result = ask({ significant_terms: { field: 'tags' } }, { query: { range: { id: { lt: 6 } } } }, [
    indexOf('tags', [...'aaabbbbbbbbb']),
  ]);
  expect(result).toEqual({
    doc_count: 6,
    bg_count: 12,
    buckets: [{ key: 'a', doc_count: 3, bg_count: 3, score: 0.5 }],
  });
});

test('a sampler keeps the best matches of each shard', () => {
  const query = {
    bool: { should: [{ constant_score: { filter: { term: { id: 4500 } }, boost: 2 } }, { match_all: {} }] },
  };
  expect(ask({ sampler: { shard_size: 2 }, aggs }, { query })).toEqual({
    doc_count: 4,
    ids: { value: 4500 + 5500 + 5501 },
  });
});

describe('points', () => {
  const places = [indexOf('place', [['48.86,2.33', '48.861,2.331'], '52.37,4.89', '-17.7,178.1', '-13.8,-171.8'])];
  const countsOf = (definition) =>
    ask(definition, {}, places).buckets.map(({ key, doc_count }) => `${key}=${doc_count}`);

  test('a document counts once in a cell or a ring', () => {
    expect(countsOf({ geohash_grid: { field: 'place', precision: 3, size: 2 } })).toEqual(['u17=1', 'u09=1']);
    expect(countsOf({ geotile_grid: { field: 'place', precision: 1 } })).toEqual(['1/1/0=2', '1/1/1=1', '1/0/1=1']);
    const rings = { field: 'place', origin: '48.86,2.33', unit: 'km', ranges: [{ to: 100 }, { from: 100 }] };
    expect(countsOf({ geo_distance: rings })).toEqual(['*-100.0=1', '100.0-*=3']);
  });

  test('bounds cross the date line where that is narrower', () => {
    const pacific = { query: { range: { id: { gte: 2 } } } };
    const { bounds } = ask({ geo_bounds: { field: 'place' } }, pacific, places);
    expect([bounds.top_left.lon, bounds.bottom_right.lon]).toEqual([expect.closeTo(178.1), expect.closeTo(-171.8)]);
    expect(ask({ geo_centroid: { field: 'place' } }, pacific, places).location.lat).toBeCloseTo(-15.75);
  });
});

test('millions of combinations meet a limit, and a composite pages through them', () => {
  const wide = [indexOf('sizes', [[...Array(40).keys()]])];
  const field = { field: 'sizes' };
  const sums = Object.fromEntries(Array.from({ length: 100 }, (_, i) => [i, { sum: { field: 'id' } }]));
  expect(() => ask({ multi_terms: { terms: [field, field, field, field] }, aggs: sums }, {}, wide)).toThrow(
    'need more than 256mb',
  );
  const sources = [...'xyz'].map((name) => ({ [name]: { terms: field } }));
  expect(ask({ composite: { sources } }, {}, wide).after_key).toEqual({ x: 0, y: 0, z: 9 });
});
