import { describe, expect, test } from 'vitest';
import { MemoryIndex } from '../testing/memory-index.js';
import { aggregate } from './testing/aggregate.js';

const mapping = {
  properties: {
    tag: { type: 'keyword' },
    body: { type: 'text' },
    count: { type: 'long' },
    price: { type: 'double' },
    sold: { type: 'boolean' },
    day: { type: 'date', format: 'yyyy/MM/dd' },
    bare: { type: 'long', doc_values: false },
    empty: { type: 'long' },
  },
};
const index = new MemoryIndex(mapping).addSegment([
  { tag: ['a', 'b'], count: [1, 1, 7], price: 1.5, sold: true, day: '2020/01/01' },
  { tag: 'a', count: 12, price: -2, sold: false, day: '2020/01/03' },
  { tag: 'c' },
]);
const replyTo = (definition, search) => aggregate([index], { a: definition }, search);

describe('metrics', () => {
  test.each([
    [{ sum: { field: 'count' } }, '{"value":21.0}'],
    [{ sum: { field: 'count', missing: 1.5 } }, '{"value":22.5}'],
    [{ sum: { field: 'unmapped', missing: '2' } }, '{"value":6.0}'],
    [{ sum: { field: 'empty', format: '0.0' } }, '{"value":0.0,"value_as_string":"0.0"}'],
    [{ min: { field: 'empty', format: '0.0' } }, '{"value":null}'],
    [{ min: { field: 'day' } }, '{"value":1.5778368E12,"value_as_string":"2020/01/01"}'],
    [{ max: { field: 'day', format: 'yyyy', missing: '2021' } }, '{"value":1.6094592E12,"value_as_string":"2021"}'],
    [{ avg: { field: 'sold' } }, '{"value":0.5,"value_as_string":"true"}'],
    [{ avg: { field: 'count' }, meta: { unit: 'kg' } }, '{"meta":{"unit":"kg"},"value":5.25}'],
    [{ stats: { field: 'price' } }, '{"count":2,"min":-2.0,"max":1.5,"avg":-0.25,"sum":-0.5}'],
    [{ stats: { field: 'empty' } }, '{"count":0,"min":null,"max":null,"avg":null,"sum":0.0}'],
    [{ value_count: { field: 'count' } }, '{"value":4}'],
    [{ value_count: { field: 'tag' } }, '{"value":4}'],
  ])('%j', (definition, expected) => {
    expect(replyTo(definition)).toBe(`{"a":${expected}}`);
  });

  const pricesIndex = (prices) => new MemoryIndex(mapping).addSegment(prices.map((price) => ({ price, tag: 'a' })));
  const sum = { sum: { field: 'price' } };

  test('sums lose nothing to rounding, within a bucket or between shards', () => {
    const shards = [pricesIndex([1e17, 1, 1]), pricesIndex([...Array(10).fill(0.1), -1e17])];
    const { all, tags } = JSON.parse(aggregate(shards, { all: sum, tags: { terms: { field: 'tag' }, aggs: { sum } } }));
    expect([all.value, tags.buckets[0].sum.value]).toEqual([3, 3]);
  });

  test('a sum that overflows is infinite', () => {
    expect(aggregate([pricesIndex([1e308, 1e308]), pricesIndex([1])], { sum })).toBe('{"sum":{"value":"Infinity"}}');
  });
});

test('typed keys name each result, even in a bucket that no shard sent', () => {
  const aggs = { n: { terms: { field: 'count' } }, p: { terms: { field: 'price' } }, d: { max: { field: 'day' } } };
  const reply = JSON.parse(replyTo({ histogram: { field: 'price', interval: 1 }, aggs }, { typedKeys: true }));
  const empty = reply['histogram#a'].buckets[1];
  expect(Object.keys(empty)).toEqual(['key', 'doc_count', 'lterms#n', 'dterms#p', 'max#d']);
});

test("users' names stay names", () => {
  const count = '{"value_count":{"field":"tag"}}';
  const reply = aggregate([index], JSON.parse(`{"__proto__":${count},"a\\"b":${count}}`));
  expect(reply).toBe('{"__proto__":{"value":4},"a\\"b":{"value":4}}');
});

test('the limit on buckets counts those of the whole reply', () => {
  const nested = { terms: { field: 'tag' }, aggs: { counts: { terms: { field: 'count' } } } };
  expect(() => replyTo(nested, { bucketsMax: 8 })).not.toThrow();
  expect(() => replyTo(nested, { bucketsMax: 7 })).toThrow(/too many buckets.*\[7\] but was \[8\]/);
  expect(() => replyTo({ histogram: { field: 'count', interval: 1e-300 } })).toThrow(/too many buckets.*\[65535\]/);
});

test('a shard refuses to build more buckets than its memory allows', () => {
  const wide = new MemoryIndex(mapping).addSegment([{ count: [...Array(300).keys()], price: 1 }]);
  const under = (aggs) => ({ level: { histogram: { field: 'count', interval: 1 }, aggs } });
  const sums = Object.fromEntries(Array.from({ length: 100 }, (_, i) => [i, { sum: { field: 'price' } }]));
  expect(() => aggregate([wide], under(under(sums)))).toThrow(expect.objectContaining({ status: 429 }));
});

test('a shard can be interrupted while it hands over many buckets', () => {
  const wide = new MemoryIndex(mapping).addSegment([...Array(4000).keys()].map((count) => ({ count })));
  const checkpointsFor = (size) => {
    let count = 0;
    aggregate([wide], { a: { terms: { field: 'count', size } } }, { checkpoint: () => count++ });
    return count;
  };
  expect(checkpointsFor(4000) - checkpointsFor(10)).toBe(3);
});

const avg = { avg: { field: 'count' } };
const byTag = (order, aggs) => ({ terms: { field: 'tag', order }, aggs });
const byDay = (options) => ({ date_histogram: { field: 'day', ...options } });
const byCount = (options) => ({ histogram: { field: 'count', ...options } });

describe.each([
  [
    'parsing_exception',
    [
      [{}, 'Missing definition for aggregation [a]'],
      [{ median: {} }, 'Unknown aggregation type [median]'],
      [{ ...avg, min: {} }, 'Found two aggregation type definitions in [a]: [avg] and [min]'],
      [byTag(undefined, { 'x>y': avg }), 'Invalid aggregation name [x>y]'],
      [byTag({ _key: 'up' }), 'Unknown order direction [up]'],
    ],
  ],
  [
    'x_content_parse_exception',
    [
      [{ avg: { field: 'count', mising: 1 } }, '[avg] unknown field [mising] did you mean [missing]?'],
      [{ terms: { field: 'tag', size: 0 } }, '[size] must be greater than 0'],
      [{ terms: { field: 'tag', include: { partition: 2, num_partitions: 2 } } }, '[partition] must be less than'],
      [byDay({ calendar_interval: '2d' }), '[2d] could not be parsed as a calendar interval'],
      [byDay({ calendar_interval: 'day', fixed_interval: '1d' }), 'Cannot use [calendar_interval] with'],
    ],
  ],
  [
    'illegal_argument_exception',
    [
      [{ avg: {} }, 'Required one of fields [field, script]'],
      [{ avg: { field: 'tag' } }, 'Field [tag] of type [keyword] is not supported for aggregation [avg]'],
      [{ avg: { field: 'bare' } }, "Can't load fielddata on [bare]"],
      [{ terms: { field: 'body' } }, 'Text fields are not optimised'],
      [{ terms: { field: 'tag', format: '0' } }, 'does not support custom formats'],
      [{ terms: { field: 'tag', value_type: 'long' } }, '[value_type] does not fit'],
      [byCount({}), '[interval] must be >0'],
      [byCount({ interval: 1, extended_bounds: { min: 2, max: 1 } }), 'cannot be greater than'],
      [byCount({ interval: 1, extended_bounds: { min: 0 }, hard_bounds: { min: 1 } }), 'inside hard bounds'],
      [byDay({ fixed_interval: '0s' }), 'Zero or negative time interval'],
      [byDay({ fixed_interval: '1ms', missing: 9e18 }), 'out of range for a date'],
    ],
  ],
  [
    'aggregation_execution_exception',
    [
      [byTag({ x: 'asc' }), 'Invalid aggregation order path [x]'],
      [byTag({ x: 'asc' }, { x: { stats: { field: 'count' } } }), 'Name one metric of [x]'],
      [byTag({ x: 'asc' }, { x: byTag() }), 'only be sorted by a metric'],
      [{ terms: { field: 'count', include: '1.*' } }, 'cannot support regular expression'],
    ],
  ],
  ['aggregation_initialization_exception', [[{ ...avg, aggs: { avg } }, 'cannot accept sub-aggregations']]],
  ['number_format_exception', [[{ sum: { field: 'count', missing: 'x' } }, 'For input string: "x"']]],
])('%s', (type, cases) => {
  test.each(cases)('%j', (definition, reason) => {
    const failure = expect.objectContaining({ type, message: expect.stringContaining(reason) });
    expect(() => replyTo(definition)).toThrow(failure);
  });
});
