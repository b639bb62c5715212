import { expect, it, vi } from 'vitest';
import { PositionalScan } from '#shared/engine/query/matchers/positional-scan.js';
import { MemoryIndex } from '#shared/engine/testing/memory-index.js';
import { search } from '#shared/engine/testing/search.js';
import { Random } from '../bench/random.js';
import { MAPPING } from './corpus.js';
import { NaiveDocument, NaiveIndex } from './naive-index.js';
import { expectBestScores } from './naive-ranking.js';

const random = new Random(1);
const SHARES = Object.entries({ a: 0.5, b: 0.49, c: 0.01 });
const documents = [150_000, 3, 200_000, 1, 40, 250_000, 2].map((length, serial) => {
  const body = Array.from({ length }, () => random.weighted(SHARES)).join(' ');
  return new NaiveDocument(String(serial), { serial, body: [body] });
});
const index = new MemoryIndex(MAPPING).addSegment(documents.map(({ source }) => source));

// With `c` the kernels find the first candidates, and give up at the next word.
it.each(['a b', 'a a a', 'b a b b a a b a b a a a b b b a', 'a c c b', 'c a c'])(
  'finds "%s" where a window has more positions than the kernels take',
  (text) => {
    const scan = vi.spyOn(PositionalScan.prototype, 'narrow');
    const query = { match_phrase: { body: { query: text, boost: 1 } } };
    const matches = new NaiveIndex(documents).matches(query);
    const hits = search(index, { query }).ranked.map(({ doc, score }) => ({ id: String(doc), score }));
    expectBestScores(hits, matches, 10);
    expect(search(index, { query, size: 0 }).total).toBe(matches.length);
    expect(scan).toHaveBeenCalledTimes(2);
    scan.mockRestore();
  },
);
