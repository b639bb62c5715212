// Seeded searches over real segments, against the naive model.
import { beforeAll, describe, expect, it } from 'vitest';
import { MemoryIndex } from '#shared/engine/testing/memory-index.js';
import { scoreExhaustively, search } from '#shared/engine/testing/search.js';
import { Random } from '../bench/random.js';
import { MAPPING, randomSource } from './corpus.js';
import { NaiveDocument, NaiveIndex } from './naive-index.js';
import { expectBestScores, sortedIds } from './naive-ranking.js';
import { randomQuery, randomSort } from './random-search.js';

const SEGMENT_SIZES = [9000, 1, 8192, 150, 4500];
const DOC_COUNT = SEGMENT_SIZES.reduce((sum, size) => sum + size);
const seeds = (from, count) => Array.from({ length: count }, (_, i) => from + i);

const index = new MemoryIndex(MAPPING);
let model;

beforeAll(() => {
  const random = new Random(1);
  const documents = seeds(0, DOC_COUNT).map((serial) => new NaiveDocument(`${serial}`, randomSource(random, serial)));
  const sources = documents.map(({ source }) => source);
  for (const size of SEGMENT_SIZES) index.addSegment(sources.splice(0, size));
  // Scattered in the first segment, and a whole window of the last.
  const deleted = [...seeds(0, 9000).filter(() => random.fraction() < 0.1), ...seeds(DOC_COUNT - 4500, 4096)];
  index.delete(deleted);
  for (const doc of deleted) documents[doc].isDeleted = true;
  model = new NaiveIndex(documents);
});

function checkSearches(seed) {
  const random = new Random(seed);
  const query = randomQuery(random, DOC_COUNT);
  const matches = model.matches(query);
  const exhaustive = scoreExhaustively(index, query);
  const idOf = ({ doc }) => model.documents[doc].id;
  const run = (body) => {
    const { total, ranked } = search(index, { query, ...body });
    const limit = { true: Infinity, false: -1 }[body.track_total_hits] ?? body.track_total_hits;
    expect(Math.min(total, limit + 1)).toBe(Math.min(matches.length, limit + 1));
    expect(total).toBeLessThanOrEqual(matches.length);
    return ranked;
  };

  const scored = exhaustive.map((hit) => ({ id: idOf(hit), score: hit.score }));
  expectBestScores(scored, matches, Infinity);
  const sort = randomSort(random);
  const sorted = sortedIds(matches, sort);
  for (const track_total_hits of [true, false, random.between(0, 3000), matches.length]) {
    const size = random.pick([1, 10, 10, 200]);
    const top = run({ size, track_total_hits }).map(({ doc, score }) => ({ doc, score }));
    expect(top).toEqual(exhaustive.slice(0, size));
    expect(run({ size, sort, track_total_hits }).map(idOf)).toEqual(sorted.slice(0, size));
    expect(run({ size: 0, track_total_hits })).toEqual([]);
  }
}

describe('several segments with deletions', () => {
  it.each(seeds(100, 120))('answer the searches of seed %i', checkSearches);
});

describe('the same, merged into one', () => {
  beforeAll(() => {
    index.mergeAll();
    model = new NaiveIndex(model.documents.filter(({ isDeleted }) => !isDeleted));
  });

  it.each(seeds(1000, 40))('answers the searches of seed %i', checkSearches);
});
