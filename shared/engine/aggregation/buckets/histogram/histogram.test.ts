import { describe, expect, test } from 'vitest';
import { MemoryIndex } from '../../../testing/memory-index.js';
import { aggregate } from '../../testing/aggregate.js';

const indexOf = (definition, values) =>
  new MemoryIndex({ properties: { field: definition } }).addSegment(values.map((field) => ({ field })));
const replyTo = (shards, type, options) => aggregate(shards, { a: { [type]: { field: 'field', ...options } } });
const summaryOf = (reply) =>
  JSON.parse(reply)
    .a.buckets.map((bucket) => `${bucket.key_as_string ?? bucket.key}=${bucket.doc_count}`)
    .join(' ');

describe('histogram', () => {
  const shards = [indexOf({ type: 'long' }, [[1, 1, 7], 12, null])];

  test.each([
    [{ interval: 5, hard_bounds: { min: 1, max: 10 } }, '5=1 10=1'],
    [{ interval: 5, extended_bounds: { min: -3 } }, '-5=0 0=1 5=1 10=1'],
    [{ interval: 5, extended_bounds: { min: 1, max: 7 }, field: 'unmapped' }, '0=0 5=0'],
    [{ interval: 5, extended_bounds: { min: 1 }, field: 'unmapped' }, ''],
    [{ interval: 10, offset: 3, format: '00', order: { _key: 'desc' } }, '03=2 -07=1'],
    [{ interval: 2 ** -10, min_doc_count: 1 }, '1=1 7=1 12=1'],
  ])('%j', (options, expected) => {
    expect(summaryOf(replyTo(shards, 'histogram', options))).toBe(expected);
  });

  test('keyed buckets are named by their keys, as doubles', () => {
    const buckets = '{"0.0":{"key":0.0,"doc_count":1},"10.0":{"key":10.0,"doc_count":1}}';
    expect(replyTo(shards, 'histogram', { interval: 10, keyed: true })).toBe(`{"a":{"buckets":${buckets}}}`);
  });
});

describe('date_histogram', () => {
  const shards = [indexOf({ type: 'date' }, ['2020-01-01T10:00:00Z', '2020-01-03T10:00:00Z', null])];
  const days = { calendar_interval: 'day', format: 'MM-dd HH||strict_date_optional_time' };

  test.each([
    [days, '01-01 00=1 01-02 00=0 01-03 00=1'],
    [{ interval: '36h', format: 'MM-dd HH' }, '12-31 00=1 01-01 12=0 01-03 00=1'],
    [{ ...days, time_zone: -11, min_doc_count: 1 }, '12-31 00=1 01-02 00=1'],
    [{ ...days, offset: '+6h', extended_bounds: { min: '2019-12-31' } }, '12-31 06=0 01-01 06=1 01-02 06=0 01-03 06=1'],
    [{ ...days, extended_bounds: { max: 'now-6d/d' } }, '01-01 00=1 01-02 00=0 01-03 00=1 01-04 00=0'],
    [{ ...days, hard_bounds: { min: '2020-01-01T05:00:00Z', max: '2020-01-03T23:00:00Z' } }, '01-01 00=1'],
    [{ calendar_interval: 'year', format: 'yyyy', missing: '2018' }, '2018=1 2019=0 2020=2'],
  ])('%j', (options, expected) => {
    expect(summaryOf(replyTo(shards, 'date_histogram', options))).toBe(expected);
  });

  test('an hour that the clocks show twice is two buckets', () => {
    const index = indexOf({ type: 'date' }, ['2021-10-31T00:30:00Z', '2021-10-31T02:30:00Z']);
    expect(
      summaryOf(replyTo([index], 'date_histogram', { calendar_interval: 'hour', time_zone: 'Europe/Berlin' })),
    ).toBe('2021-10-31T02:00:00.000+02:00=1 2021-10-31T02:00:00.000+01:00=0 2021-10-31T03:00:00.000+01:00=1');
  });

  test("keys have the field's format though the first index lacks it, and keep their order when keyed", () => {
    const years = [new MemoryIndex(), indexOf({ type: 'date', format: 'yyyy' }, ['2019', '2021'])];
    const reply = replyTo(years, 'date_histogram', { calendar_interval: '1y', keyed: true, order: { _key: 'desc' } });
    expect(reply.match(/(?<=")\d+(?=":)/g)).toEqual(['2021', '2020', '2019']);
  });
});

describe('variable_width_histogram', () => {
  const bucketsOf = (shards, buckets) => {
    const a = { variable_width_histogram: { field: 'field', buckets }, aggs: { top: { max: { field: 'field' } } } };
    return JSON.parse(aggregate(shards, { a })).a.buckets;
  };

  test.each([1, 2, 5, 17, 60])('joins the nearest values until %i buckets are left', (buckets) => {
    const values = Array.from({ length: 40 }, (_, i) => Math.round(1e6 * Math.sin(i * i)));
    const groups = values.toSorted((a, b) => a - b).map((value) => [value]);
    const mean = (group) => group.reduce((sum, value) => sum + value) / group.length;
    while (groups.length > buckets) {
      const gaps = groups.slice(1).map((group, i) => mean(group) - mean(groups[i]));
      const nearest = gaps.indexOf(Math.min(...gaps));
      groups.splice(nearest, 2, groups[nearest].concat(groups[nearest + 1]));
    }
    const shards = [values.slice(0, 25), values.slice(25)].map((own) => indexOf({ type: 'long' }, own));
    expect(bucketsOf(shards, buckets)).toEqual(
      groups.map((own) => ({
        min: own[0],
        key: mean(own),
        max: own.at(-1),
        doc_count: own.length,
        top: { value: own.at(-1) },
      })),
    );
  });

  test('finds the clusters of more values than a shard keeps', () => {
    const values = Array.from({ length: 9000 }, (_, i) => (i % 3) * 10_000 + (i % 1000) / 7);
    const counts = bucketsOf([indexOf({ type: 'double' }, values)], 3).map(({ doc_count }) => doc_count / 3000);
    expect(counts).toEqual(counts.map(() => expect.closeTo(1, 1)));
    expect(bucketsOf([indexOf({ type: 'double' }, [null])], 3)).toEqual([]);
  });
});
