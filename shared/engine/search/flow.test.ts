import { beforeAll, describe, expect, it } from 'vitest';
import { Random } from '../../../test/bench/random.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { scoreExhaustively, search } from '../testing/search.js';

const properties = {
  text: { type: 'text' },
  tag: { type: 'keyword' },
  serial: { type: 'long' },
  size: { type: 'integer' },
  weight: { type: 'float' },
};
const index = new MemoryIndex({ properties });
const documents = [];
const query = { match: { text: 'red sky' } };
let matches;

beforeAll(() => {
  const random = new Random(4);
  const below = (limit) => Math.floor(random.fraction() * limit);
  const maybe = (value) => (below(10) === 0 ? undefined : value);
  for (const count of [5000, 300, 4200]) {
    const segment = Array.from({ length: count }, (_, i) => ({
      text: Array.from({ length: 1 + below(8) }, () => ['red', 'sky', 'far', 'cold', 'star'][below(5)]).join(' '),
      tag: maybe(`t${below(150)}`),
      serial: documents.length + i,
      size: maybe(below(40)),
      weight: maybe(below(100) / 10),
    }));
    documents.push(...segment);
    index.addSegment(segment);
  }
  index.delete(documents.map((_, doc) => doc).filter((doc) => doc % 13 === 0));
  matches = scoreExhaustively(index, query);
});

const docsOf = (ranked) => ranked.map(({ doc }) => doc);
const ranking = (body) => search(index, { query, size: 10_000, ...body }).ranked;
const shown = ({ text, integer, real }) => text ?? integer ?? (real === undefined ? null : String(real));

describe('search_after', () => {
  it.each([
    [['_doc']],
    [[{ serial: 'desc' }]],
    [[{ size: 'desc' }, 'serial']],
    [[{ weight: { missing: '_first' } }, { _doc: 'desc' }]],
    [['tag', '_score', 'serial']],
    [['_score', { tag: 'desc' }, '_id']],
  ])('pages through the order %j', (sort) => {
    const paged = [];
    for (let page = ranking({ sort, size: 900 }); page.length > 0;) {
      paged.push(...page);
      page = ranking({ sort, size: 900, search_after: page.at(-1).sort.map(shown) });
    }
    expect(paged).toHaveLength(matches.length);
    expect(docsOf(paged)).toEqual(docsOf(ranking({ sort })));
  });

  it('counts the matches that it passes over', () => {
    expect(search(index, { query, sort: 'serial', search_after: [9000] }).total).toBe(matches.length);
  });
});

describe('collapse', () => {
  it.each([
    ['tag', undefined, 20],
    ['tag', [{ weight: 'desc' }], 60],
    ['size', [{ serial: 'desc' }], 7],
    ['weight', ['tag', 'size'], 500],
  ])('keeps the first hit of each %s in the order %j', (field, sort, size) => {
    const firsts = new Map();
    for (const { doc } of ranking({ sort }))
      if (!firsts.has(documents[doc][field])) firsts.set(documents[doc][field], doc);
    const { ranked, total } = search(index, { query, sort, size, collapse: { field } });
    expect(docsOf(ranked)).toEqual([...firsts.values()].slice(0, size));
    expect(total).toBe(matches.length);
  });
});

describe('narrowing', () => {
  const aggs = { seen: { value_count: { field: 'serial' } } };
  const aggregated = (body) => search(index, { query, aggs, ...body }).aggregations;
  const small = { range: { size: { lt: 5 } } };

  it('leaves scores and aggregations as they were under post_filter', () => {
    const expected = matches.filter(({ doc }) => documents[doc].size < 5);
    const { ranked, total } = search(index, { query, aggs, post_filter: small });
    expect([ranked, total]).toMatchObject([expected.slice(0, 10), expected.length]);
    expect(search(index, { query, aggs, size: 0, post_filter: small }).total).toBe(expected.length);
    expect(aggregated({ post_filter: small })).toBe(aggregated({}));
  });

  it('keeps the scores that equal min_score, however the hits are sorted', () => {
    const min_score = matches[700].score;
    const expected = docsOf(matches.filter(({ score }) => score >= min_score));
    expect(docsOf(ranking({ min_score }))).toEqual(expected);
    expect(docsOf(ranking({ min_score, sort: '_doc' }))).toEqual(expected.toSorted((a, b) => a - b));
    expect(search(index, { query, min_score, size: 0 }).total).toBe(expected.length);
  });

  it.each([1, 3000, 3600])('sees only the first %d matches under terminate_after', (terminate_after) => {
    const seen = docsOf(ranking({ sort: '_doc' })).slice(0, terminate_after);
    const { ranked, total, terminatedEarly } = search(index, {
      query,
      terminate_after,
      size: 1,
      sort: { serial: 'desc' },
    });
    expect([docsOf(ranked), total, terminatedEarly]).toEqual([[seen.at(-1)], terminate_after, true]);
    expect(aggregated({ terminate_after })).toBe(aggregated({ query: { terms: { serial: seen } } }));
  });

  it('does not terminate early where there are just enough matches', () => {
    expect(search(index, { query, terminate_after: matches.length }).terminatedEarly).toBe(false);
  });

  it.each(['_id', 'size'])('deals each match to one slice by %s', (field) => {
    const slices = [0, 1, 2].map((id) => docsOf(ranking({ slice: { field, id, max: 3 } })));
    expect(slices.flat().sort()).toEqual(docsOf(matches).sort());
    expect(Math.min(...slices.map(({ length }) => length))).toBeGreaterThan(matches.length / 8);
  });
});

it('rescores the window, and only weights the rest', () => {
  const rescore_query = { match: { text: 'star' } };
  const seconds = new Map(scoreExhaustively(index, rescore_query).map(({ doc, score }) => [doc, score]));
  const expected = matches.slice(0, 2000).map(({ doc, score }, rank) => ({
    doc,
    score: Math.fround(score / 2 + (rank < 1500 ? 2 * (seconds.get(doc) ?? 0) : 0)),
  }));
  const rescore = { window_size: 1500, query: { rescore_query, query_weight: 0.5, rescore_query_weight: 2 } };
  expect(ranking({ size: 2000, rescore })).toMatchObject(expected.sort((a, b) => b.score - a.score || a.doc - b.doc));
});

describe('a sort', () => {
  const several = new MemoryIndex({
    properties: { n: { type: 'long' }, x: { type: 'double' }, day: { type: 'date' } },
  });
  beforeAll(() => {
    several.addSegment([
      { n: [1, 2, 10, 20], x: [0.5, 1, 6], day: '2020-03-01' },
      { n: 7, x: 2.75, day: '1999-12-31' },
    ]);
  });
  const valuesOf = (sort, rest = {}) => search(several, { sort, ...rest }).ranked.map((hit) => shown(hit.sort[0]));

  it.each([
    [{ n: { mode: 'sum' } }, ['7', '33']],
    [{ n: { mode: 'avg' } }, ['7', '8']],
    [{ n: { mode: 'median' } }, ['6', '7']],
    [{ x: { mode: 'avg' } }, ['2.5', '2.75']],
    [{ x: { mode: 'median', order: 'desc' } }, ['2.75', '1']],
    [{ n: { mode: 'avg', numeric_type: 'double' } }, ['7', '8.25']],
    [{ x: { numeric_type: 'long' } }, ['0', '2']],
    [{ day: { numeric_type: 'date_nanos' } }, ['946598400000000000', '1583020800000000000']],
    [{ day: { format: 'dd/MM/yyyy' } }, ['31/12/1999', '01/03/2020']],
  ])('by %j has the values %j, and goes on from them', (sort, expected) => {
    expect(valuesOf(sort)).toEqual(expected);
    const first = expected[0].includes('/') ? expected[0] : Number(expected[0]);
    expect(valuesOf(sort, { search_after: [first] })).toEqual(expected.slice(1));
  });
});

it.each([
  [{ search_after: [1] }, 'Sort must contain at least one field'],
  [{ sort: 'size', search_after: [1, 2] }, 'search_after has 2 value(s) but sort has 1'],
  [{ sort: 'size', search_after: ['big'] }, 'Failed to parse search_after value for field [size]'],
  [{ sort: 'size', search_after: [1], from: 3 }, '`from` parameter must be set to 0'],
  [{ sort: '_shard_doc' }, 'cannot be used without [point in time]'],
  [{ sort: { tag: { mode: 'sum' } } }, 'number based fields'],
  [{ sort: { size: { format: 'yyyy' } } }, 'does not support custom formats'],
  [{ sort: 'size', rescore: { query: { rescore_query: query } } }, 'in conjunction with [rescore]'],
  [{ rescore: { window_size: 10_001, query: { rescore_query: query } } }, 'Rescore window [10001] is too large'],
  [{ collapse: { field: 'text' } }, 'only keywords and numbers'],
  [{ collapse: { field: 'none' } }, 'no mapping found for `none`'],
  [{ slice: { id: 2, max: 2 } }, 'max must be greater than id'],
])('refuses %j', (body, message) => {
  expect(() => search(index, body)).toThrow(message);
});
