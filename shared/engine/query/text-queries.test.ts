import { describe, expect, it, vi } from 'vitest';
import { flatten } from '#shared/settings/flatten.js';
import { Settings } from '#shared/settings/setting.js';
import { Random } from '../../../test/bench/random.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import { ColumnCursor } from '../segment/columns/column-cursor.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { hitsOf, scoreExhaustively, search } from '../testing/search.js';
import peer from './peer-scores.json';

const small = new MemoryIndex(peer.mappings, new Settings(flatten({ index: { analysis: peer.analysis } })))
  .addSegment(peer.documents.slice(0, 2))
  .addSegment(peer.documents.slice(2));
const idsOf = (query) => hitsOf(small, { query }).map(({ id }) => id);

// The scores are those of OpenSearch 3.5 with LegacyBM25, and with `use_similarity` on the keyword.
it.each(peer.cases.map(({ query, hits }) => [JSON.stringify(query), query, hits]))('scores %s', (_, query, hits) => {
  const expected = hits.split(', ').map((hit) => hit.split(' '));
  const found = hitsOf(small, { query, explain: true });
  expect(found.map(({ id, score }) => [id, score])).toEqual(
    expected.map(([id, score]) => [id, expect.closeTo(Number(score), 5)]),
  );
  for (const { score, explanation } of found) expect(Math.fround(JSON.parse(explanation).value)).toBe(score);
});

it('searches every field for _all', () => {
  expect(idsOf({ query_string: { query: '_all:n42 _all:2020' } }).sort()).toEqual(['2', '4']);
});

it('explains a score by its factors', () => {
  const [hit] = hitsOf(small, { query: { match_phrase: { body: { query: 'quick fox', slop: 1 } } }, explain: true });
  const { value, details } = JSON.parse(hit.explanation).details[0];
  const [boost, idf, tf] = details;
  expect(boost.value * idf.value * tf.value).toBeCloseTo(value, 5);
  expect(tf.details[0].value).toBe(0.5);
});

it('names the queries that each hit matches', () => {
  const should = [{ term: { tag: { value: 'dog', _name: 'dog' } } }, { range: { year: { lte: 2005, _name: 'old' } } }];
  const hits = hitsOf(small, { query: { bool: { should } } });
  expect(hits.map(({ matchedQueries }) => JSON.parse(matchedQueries))).toEqual([['dog', 'old'], ['old']]);
});

const words = (count, suffix) => Array.from({ length: count }, (_, i) => `abcdefghij${i}${suffix}`).join(' ');

it.each([
  ['an open bracket', { query_string: { query: '(fox' } }, 'Failed to parse query [(fox]'],
  ['an open quote', { query_string: { query: '"fox' } }, 'Failed to parse query'],
  ['deep brackets', { query_string: { query: '('.repeat(5000) } }, 'Failed to parse query'],
  ['a word for a number', { query_string: { query: 'fox', default_field: 'year' } }, 'failed to create query'],
  ['a leading wildcard', { query_string: { query: '*ox', allow_leading_wildcard: false } }, 'Failed to parse query'],
  ['too many fuzzy words', { query_string: { query: words(1000, '~') } }, 'the query expands to more than'],
  ['a pattern on a number', { wildcard: { year: '2*' } }, 'which is of type [integer]'],
  ['a long regexp', { regexp: { tag: 'a'.repeat(1001) } }, 'index.max_regex_length'],
  ['a bad rewrite', { prefix: { tag: { value: 'f', rewrite: 'best' } } }, 'rewrite_method [best]'],
  ['a fuzzy phrase', { multi_match: { query: 'a', type: 'phrase', fuzziness: 1 } }, 'Fuzziness not allowed'],
  ['a span of no span', { span_or: { clauses: [{ match_all: {} }] } }, 'must be of type span query'],
])('refuses %s', (_, query, reason) => {
  expect(() => idsOf(query)).toThrow(reason);
});

describe('over many windows', () => {
  const random = new Random(1);
  const text = (length) => Array.from({ length }, () => `w${Math.floor(random.fraction() ** 3 * 40)}`).join(' ');
  const large = new MemoryIndex({
    properties: { title: { type: 'text' }, body: { type: 'text' }, n: { type: 'long' } },
  });
  large.addSegment(
    Array.from({ length: 3 * WINDOW_DOCS }, (_, doc) => ({ title: text(3), body: text(4 + (doc % 9)), n: doc % 100 })),
  );

  it.each([
    { multi_match: { query: 'w1 w30' } },
    { multi_match: { query: 'w1 w30', tie_breaker: 0.4 } },
    { multi_match: { query: 'w2 w9', type: 'cross_fields', tie_breaker: 0.1 } },
    { boosting: { positive: { match: { body: 'w1 w7' } }, negative: { match: { title: 'w0' } }, negative_boost: 0.5 } },
    { query_string: { query: 'body:"w0 w3"~2 title:w33~1' } },
  ])('skips nothing that could compete, for %j', (query) => {
    const { ranked } = search(large, { query, track_total_hits: false });
    expect(ranked).toMatchObject(scoreExhaustively(large, query).slice(0, 10));
  });

  it('caches a filter once it recurs, and still sees later deletions', () => {
    const reload = vi.spyOn(ColumnCursor.prototype, 'reload');
    const count = () => {
      reload.mockClear();
      const { total } = search(large, { query: { range: { n: { lt: 10 } } }, size: 0 });
      return [total, reload.mock.calls.length];
    };
    expect(Array.from({ length: 5 }, count)).toEqual([3, 3, 3, 3, 0].map((windows) => [1230, windows]));
    large.delete([0]);
    expect(count()).toEqual([1229, 0]);
    reload.mockRestore();
  });
});
