import { describe, expect, test } from 'vitest';
import { MemoryIndex } from '../../../testing/memory-index.js';
import { aggregate } from '../../testing/aggregate.js';

const indexOf = (type, values) =>
  new MemoryIndex({ properties: { field: { type } } }).addSegment(values.map((value) => `{"field":${value}}`));
const words = (text) =>
  indexOf(
    'keyword',
    text.split(' ').map((word) => `"${word}"`),
  );
const replyTo = (shards, options) => aggregate(shards, { a: { terms: { field: 'field', ...options } } });
const terms = (shards, options) => JSON.parse(replyTo(shards, options)).a;
const keys = (shards, options) => terms(shards, options).buckets.map(({ key }) => key);

describe('error bounds', () => {
  const shards = [words('a a a a b b b c c'), words('c c c d d a'), words('d')];
  const options = { size: 2, shard_size: 2, show_term_doc_count_error: true };

  test('a term may lack as many documents as the last term of each full shard that left it out', () => {
    expect(terms(shards, options)).toEqual({
      doc_count_error_upper_bound: 5,
      sum_other_doc_count: 9,
      buckets: [
        { key: 'a', doc_count: 4, doc_count_error_upper_bound: 2 },
        { key: 'b', doc_count: 3, doc_count_error_upper_bound: 2 },
      ],
    });
  });

  test('there is no error with one shard or by key, and no bound on it for the rarest first', () => {
    expect(terms([shards[0]], options).doc_count_error_upper_bound).toBe(0);
    expect(terms(shards, { ...options, order: { _key: 'desc' } }).doc_count_error_upper_bound).toBe(0);
    expect(terms(shards, { ...options, order: { _count: 'asc' } }).doc_count_error_upper_bound).toBe(-1);
  });

  test('a shard holds back terms below shard_min_doc_count', () => {
    const { buckets } = terms(shards, { min_doc_count: 3, shard_min_doc_count: 2 });
    expect(buckets.map(({ key, doc_count }) => `${key}${doc_count}`)).toEqual(['c5', 'a4', 'b3']);
  });
});

test('longs stay apart and exact to 64 bits', () => {
  const big = ['9007199254740993', '9007199254740992', '[9007199254740993,-9223372036854775808]', 'null'];
  const reply = replyTo([indexOf('long', big), indexOf('long', big.slice(0, 1))], { missing: '9223372036854775807' });
  expect(reply.match(/-?\d+,"doc_count":\d/g)).toEqual([
    '9007199254740993,"doc_count":3',
    '-9223372036854775808,"doc_count":1',
    '9007199254740992,"doc_count":1',
    '9223372036854775807,"doc_count":1',
  ]);
});

test('longs of one index join doubles of another, and no strings', () => {
  const longs = indexOf('long', [10, 100]);
  expect(replyTo([longs, indexOf('double', ['10.0', 14.6])])).toContain('{"key":10.0,"doc_count":2},{"key":14.6,');
  expect(keys([new MemoryIndex().addSegment([{}]), longs])).toEqual([10, 100]);
  expect(() => replyTo([longs, words('a')])).toThrow('strings in one index and numbers in another');
});

test('addresses sort as numbers', () => {
  const shards = [indexOf('ip', ['"10.0.0.1"', '"::1"']), indexOf('ip', ['"9.0.0.1"', 'null'])];
  expect(keys(shards, { missing: '9.5.0.0', exclude: ['::1'] })).toEqual(['9.0.0.1', '9.5.0.0', '10.0.0.1']);
});

test.each([
  [{ missing: 3 }, { key: '3' }],
  [{ missing: 3, value_type: 'long' }, { key: 3 }],
  [
    { missing: true, value_type: 'boolean' },
    { key: 1, key_as_string: 'true' },
  ],
  [
    { missing: '1970-01-02', value_type: 'date' },
    { key: 86_400_000, key_as_string: '1970-01-02T00:00:00.000Z' },
  ],
])('a field that is not mapped takes %j', (options, bucket) => {
  expect(terms([words('a b')], { field: 'other', ...options }).buckets).toEqual([{ ...bucket, doc_count: 2 }]);
});

test('documents group by their index', () => {
  expect(keys([words('a'), words('a b')], { field: '_index' })).toEqual(['index-1', 'index-0']);
});

test('a new segment renumbers the terms', () => {
  const index = words('b d');
  expect(keys([index])).toEqual(['b', 'd']);
  expect(keys([index.addSegment([{ field: ['a', 'd'] }])])).toEqual(['d', 'a', 'b']);
  expect(keys([index.delete([0]).mergeAll()])).toEqual(['d', 'a']);
});

test.each([
  ['keyword', ['"abc"', '"bcd"'], [['bcd'], ['abc']]],
  ['long', [1234, 5678], [[5678], [1234]]],
])("%s terms fall in Elasticsearch's partitions", (type, values, expected) => {
  const shards = [indexOf(type, values)];
  expect([0, 1].map((partition) => keys(shards, { include: { partition, num_partitions: 2 } }))).toEqual(expected);
});

test('each double falls in one partition', () => {
  const values = [-1.5, 0, 0.1, 1.5, 1e10];
  const partitions = [0, 1, 2].map((partition) =>
    keys([indexOf('double', values)], { include: { partition, num_partitions: 3 } }),
  );
  expect(partitions.flat().sort((a, b) => a - b)).toEqual(values);
});

test('more buckets than the kernels have room for give the same answers', () => {
  const own = (doc) => Array.from({ length: 70 }, (_, i) => `term${doc * 70 + i}`);
  const docs = Array.from({ length: 1000 }, (_, doc) => ({ field: [...own(doc), `shared${doc % 2}`], n: doc }));
  const index = new MemoryIndex({ properties: { field: { type: 'keyword' } } }).addSegment(docs);
  const top = { terms: { field: 'field', size: 2 }, aggs: { avg: { avg: { field: 'n' } } } };
  // Each copy takes some 2 MB, so the later ones, and the nested one, are on the heap.
  const copies = Object.fromEntries(Array.from({ length: 12 }, (_, i) => [`copy${i}`, top]));
  const { all, ...results } = JSON.parse(
    aggregate([index], { ...copies, all: { terms: { field: '_index' }, aggs: { top } } }),
  );
  for (const { buckets } of [...Object.values(results), all.buckets[0].top]) {
    expect(buckets).toEqual([
      { key: 'shared0', doc_count: 500, avg: { value: 499 } },
      { key: 'shared1', doc_count: 500, avg: { value: 500 } },
    ]);
  }
});

test("include takes Lucene's regular expressions", () => {
  expect(keys([words('a7 a12 a99 b7')], { include: 'a<1-20>', exclude: '~(.*7)' })).toEqual(['a7']);
  expect(() => keys([words('a')], { include: 'a'.repeat(1001) })).toThrow('at most [1000] characters');
});
