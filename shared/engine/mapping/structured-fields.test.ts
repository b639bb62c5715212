import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { Settings } from '#shared/settings/setting.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { scoreExhaustively, search } from '../testing/search.js';
import { mergeMappings } from './merge.js';

const indexOf = (f, values) =>
  new MemoryIndex({ properties: { f } }).addSegment(
    values.map((value) => (typeof value === 'bigint' ? `{"f":${value}}` : { f: value })),
  );
const docsOf = (index, query) =>
  scoreExhaustively(index, query)
    .map(({ doc }) => doc)
    .sort((a, b) => a - b);
const sortOf = (index, sort) => search(index, { sort }).ranked.map((hit) => hit.sort[0].integer);

describe('a range field', () => {
  const end = fc.integer({ min: -20, max: 20 });
  const span = fc.tuple(end, end).map(([a, b]) => ({ gte: Math.min(a, b), lte: Math.max(a, b) }));
  const documents = fc.sample(fc.array(span, { maxLength: 2 }), { seed: 1, numRuns: 200 });
  const RELATIONS = {
    intersects: (own, asked) => own.gte <= asked.lte && own.lte >= asked.gte,
    contains: (own, asked) => own.gte <= asked.gte && own.lte >= asked.lte,
    within: (own, asked) => own.gte >= asked.gte && own.lte <= asked.lte,
  };

  it.each(['integer', 'long', 'float', 'double'])('of %s agrees with a model in each relation', (type) => {
    const index = indexOf({ type: `${type}_range` }, documents);
    for (const asked of fc.sample(span, { seed: 2, numRuns: 15 })) {
      for (const [relation, holds] of Object.entries(RELATIONS)) {
        const expected = documents.flatMap((spans, doc) => (spans.some((own) => holds(own, asked)) ? [doc] : []));
        expect(docsOf(index, { range: { f: { ...asked, relation } } })).toEqual(expected);
      }
    }
  });

  it('holds dates, and a last day only from its first millisecond', () => {
    const index = indexOf({ type: 'date_range' }, [{ gt: '2020-01-01', lte: '2020-01-03' }, { gte: '2020-01-03' }]);
    expect(docsOf(index, { term: { f: '2020-01-01T12:00:00Z' } })).toEqual([0]);
    expect(docsOf(index, { term: { f: '2020-01-03T12:00:00Z' } })).toEqual([1]);
  });

  it('holds blocks of addresses', () => {
    const index = indexOf({ type: 'ip_range' }, ['10.0.0.0/8', { gt: '10.255.255.255' }]);
    expect(docsOf(index, { term: { f: '10.255.255.255' } })).toEqual([0]);
  });

  it.each([[{ gt: 1, lt: 2 }], [{ from: 1 }], [5], [{ gte: 2 ** 31 }]])('refuses %j', (value) => {
    expect(() => indexOf({ type: 'integer_range' }, [value])).toThrow('failed to parse field [f]');
  });
});

it('tells nanoseconds apart in queries and sorts', () => {
  const index = indexOf({ type: 'date_nanos' }, ['2020-01-01T23:59:59.999999999Z', '1577923199999.999998']);
  expect(docsOf(index, { range: { f: { gt: '2020-01-01T23:59:59.999999998Z' } } })).toEqual([0]);
  expect(docsOf(index, { range: { f: { lte: '2020-01-01' } } })).toEqual([0, 1]);
  expect(sortOf(index, 'f')).toEqual(['1577923199999999998', '1577923199999999999']);
});

it('keeps unsigned longs exact, and sorts the missing beyond them', () => {
  const index = indexOf({ type: 'unsigned_long' }, [null, 2n ** 64n - 2n, 2n ** 64n - 3n]);
  expect(docsOf(index, { term: { f: '18446744073709551614' } })).toEqual([1]);
  expect(sortOf(index, 'f')).toEqual(['18446744073709551613', '18446744073709551614', '18446744073709551615']);
  expect(() => indexOf({ type: 'unsigned_long' }, [-1])).toThrow('failed to parse field [f]');
});

it.each([
  [{ term: { f: 'v1' } }, [0, 1]],
  [{ term: { 'f.tag': 'v1' } }, [0]],
  [{ terms: { 'f.build.id': [7, 8] } }, [1]],
  [{ prefix: { 'f.tag': 'v' } }, [0]],
  [{ range: { 'f.tag': { gt: 'v1' } } }, [0, 2]],
  [{ exists: { field: 'f.tags' } }, [1]],
])('finds %j in a flattened field', (query, docs) => {
  const values = [{ tag: ['v1', 'v2'] }, { tags: 'v1', build: { id: 7 } }, { tag: 'w' }];
  expect(docsOf(indexOf({ type: 'flattened' }, values), query)).toEqual(docs);
});

it.each([
  [{ type: 'search_as_you_type' }, { prefix: { f: 'brown f' } }, [0]],
  [{ type: 'search_as_you_type' }, { match: { 'f._2gram': 'a brown fox' } }, [0]],
  [{ type: 'search_as_you_type' }, { match_bool_prefix: { f: 'br' } }, [0, 1]],
  [{ type: 'text', index_prefixes: {} }, { prefix: { f: 'qui' } }, [0]],
  [{ type: 'text', index_prefixes: {} }, { prefix: { f: 'f' } }, [0, 1]],
  [{ type: 'token_count', analyzer: 'standard' }, { term: { f: 2 } }, [1]],
])('as %j finds %j', (definition, query, docs) => {
  expect(docsOf(indexOf(definition, ['Quick brown fox', 'fox, brown']), query)).toEqual(docs);
});

it('scores features by their curves', () => {
  const scoresOf = (index, options) =>
    scoreExhaustively(index, { rank_feature: options }).map(({ doc, score }) => [doc, score]);
  const single = indexOf({ type: 'rank_feature' }, [2, 8, null]);
  expect(scoresOf(single, { field: 'f', saturation: { pivot: 8 } })).toEqual([
    [1, 0.5],
    [0, expect.closeTo(0.2)],
  ]);
  expect(scoresOf(single, { field: 'f' })).toEqual([
    [1, expect.closeTo(2 / 3)],
    [0, expect.closeTo(1 / 3)],
  ]);
  const keyed = indexOf({ type: 'rank_features' }, [{ a: 1, b: 50 }, { ab: 9 }, { a: 4 }]);
  expect(scoresOf(keyed, { field: 'f.a', linear: {} })).toEqual([
    [2, 4],
    [0, 1],
  ]);
});

it('gives every document a constant keyword, and refuses another', () => {
  const definition = { type: 'constant_keyword', value: 'logs' };
  expect(docsOf(indexOf(definition, ['logs', undefined]), { term: { f: 'logs' } })).toEqual([0, 1]);
  expect(() => indexOf(definition, ['metrics'])).toThrow('failed to parse field [f]');
});

describe('an alias', () => {
  const properties = { n: { type: 'long' }, o: { type: 'object' }, a: { type: 'alias', path: 'n' } };

  it('reads its target, and cannot be written', () => {
    const index = new MemoryIndex({ properties }).addSegment([{ n: 2 }, { n: 1 }]);
    expect(docsOf(index, { term: { a: 1 } })).toEqual([1]);
    expect(sortOf(index, 'a')).toEqual(['1', '2']);
    expect(() => index.addSegment([{ a: 1 }])).toThrow('failed to parse field [a]');
  });

  it.each(['a', 'b', 'o', 'absent'])('cannot point at [%s]', (path) => {
    const update = { properties: { b: { type: 'alias', path } } };
    expect(() => mergeMappings({ properties }, update, Settings.EMPTY, 'put')).toThrow('Invalid [path] value');
  });
});
