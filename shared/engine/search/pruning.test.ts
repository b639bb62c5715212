import { afterEach, beforeAll, expect, it, vi } from 'vitest';
import { Random } from '../../../test/bench/random.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import { Bm25 } from '../query/bm25.js';
import { ColumnCursor } from '../segment/columns/column-cursor.js';
import { PostingsCursor } from '../segment/postings/postings-cursor.js';
import { MemoryIndex } from '../testing/memory-index.js';
import { scoreExhaustively, search } from '../testing/search.js';

const WINDOWS = 16;
const DOC_COUNT = WINDOWS * WINDOW_DOCS;
const index = new MemoryIndex({ properties: { body: { type: 'text' }, time: { type: 'long' } } });

// Two words are common and one is rare. A few documents of the first window are about nothing but the common ones.
beforeAll(() => {
  const random = new Random(1);
  const maybe = (word, share) => (random.fraction() < share ? word : 'other');
  const usual = () => `${maybe('the', 0.6)} ${maybe('sky', 0.3)} ${maybe('nova', 0.002)} and so on`;
  const bodyOf = (doc) => (doc < WINDOW_DOCS && doc % 200 === 7 ? 'the sky the sky the sky' : usual());
  index.addSegment(Array.from({ length: DOC_COUNT }, (_, time) => ({ time, body: bodyOf(time) })));
});
afterEach(() => vi.restoreAllMocks());

/** Counts from outside what `work` reads and scores. */
function observe(work) {
  const decode = vi.spyOn(PostingsCursor.prototype, 'decode');
  const score = vi.spyOn(Bm25.prototype, 'scoreSelection');
  const reload = vi.spyOn(ColumnCursor.prototype, 'reload');
  const result = work();
  const cursors = [...new Set(decode.mock.contexts)];
  const blocks = decode.mock.calls.map(([block], call) => `${cursors.indexOf(decode.mock.contexts[call])} ${block}`);
  const observed = {
    result,
    blocks: new Set(blocks).size,
    postings: score.mock.calls.reduce((sum, [, , count]) => sum + count, 0),
    columnWindows: reload.mock.calls.length,
  };
  vi.restoreAllMocks();
  return observed;
}

function prunedAndExhaustive(query) {
  const pruned = observe(() => search(index, { query, track_total_hits: false }).ranked);
  const exhaustive = observe(() => scoreExhaustively(index, query));
  expect(pruned.result).toHaveLength(10);
  expect(pruned.result).toMatchObject(exhaustive.result.slice(0, 10));
  return { pruned, exhaustive };
}

it.each([
  ['a term', { term: { body: 'sky' } }, 1],
  ['a disjunction', { match: { body: 'the sky' } }, 2],
  ['a conjunction', { match: { body: { query: 'the sky', operator: 'and' } } }, 2],
  ['a phrase', { match_phrase: { body: 'the sky' } }, 2],
])('decodes only the blocks of %s that can compete', (_, query, termCount) => {
  const { pruned, exhaustive } = prunedAndExhaustive(query);
  expect([pruned.blocks, exhaustive.blocks]).toEqual([termCount, termCount * WINDOWS]);
});

it('scores a common word only in the documents that have the rare one', () => {
  const { pruned, exhaustive } = prunedAndExhaustive({ match: { body: 'the nova' } });
  expect(pruned.postings).toBeLessThan(exhaustive.postings / 4);
});

it('counts the matches that it does not score', () => {
  const query = { match: { body: 'the sky' } };
  const counted = observe(() => search(index, { query, track_total_hits: true }));
  const exhaustive = observe(() => scoreExhaustively(index, query));
  expect(counted.result.total).toBe(exhaustive.result.length);
  expect(counted.postings).toBeLessThan(exhaustive.postings / 10);
});

it('counts a term without decoding it', () => {
  const query = { term: { body: 'sky' } };
  const { result, blocks } = observe(() => search(index, { query, size: 0, track_total_hits: true }));
  expect([result.total, blocks]).toEqual([scoreExhaustively(index, query).length, 0]);
});

it('decodes only the windows at the ends of a range', () => {
  const query = { range: { time: { gte: 5000, lt: 50_000 } } };
  const { result, columnWindows } = observe(() => search(index, { query, size: 0, track_total_hits: true }));
  expect([result.total, columnWindows]).toEqual([45_000, 2]);
});

it.each([
  ['asc', [0, 1]],
  ['desc', [DOC_COUNT - 1, DOC_COUNT - 2]],
])('sorts a log %s from one window', (time, docs) => {
  const { result, columnWindows } = observe(() => search(index, { sort: { time }, size: 2 }));
  expect([result.ranked.map(({ doc }) => doc), columnWindows]).toEqual([docs, 1]);
});
