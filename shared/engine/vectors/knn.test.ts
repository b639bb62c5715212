import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MemoryIndex } from '../testing/memory-index.js';
import { search } from '../testing/search.js';

const DIMENSIONS = 21;
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const unit = (vector) => vector.map((value) => value / Math.sqrt(dot(vector, vector)));
const element = fc.noBias(fc.integer({ min: -1000, max: 1000 })).map((n) => n / 500);
const vectors = fc.sample(fc.array(element, { minLength: DIMENSIONS, maxLength: DIMENSIONS }), {
  seed: 1,
  numRuns: 2001,
});

// The formulas of Elastic's documentation of `dense_vector`.
const SCORES = {
  cosine: (a, b) => (1 + dot(unit(a), unit(b))) / 2,
  dot_product: (a, b) => (1 + dot(a, b)) / 2,
  l2_norm: (a, b) => 1 / (1 + dot(a, a) - 2 * dot(a, b) + dot(b, b)),
  max_inner_product: (a, b) => (dot(a, b) < 0 ? 1 / (1 - dot(a, b)) : dot(a, b) + 1),
};

const indexOf = (options) => new MemoryIndex({ properties: { v: { type: 'dense_vector', dims: 2, ...options } } });
const hitsOf = (index, body) => search(index, body).ranked.map(({ doc, score }) => [doc, score]);

describe('knn', () => {
  it.each(Object.keys(SCORES))('finds the nearest by %s, through deletions and a merge', (similarity) => {
    const [query, ...stored] = similarity === 'dot_product' ? vectors.map(unit) : vectors;
    const documents = stored.map((v, i) => ({ v: i % 7 === 0 ? null : v, odd: i % 2 === 1 }));
    const index = indexOf({ dims: DIMENSIONS, similarity });
    index.addSegment(documents.slice(0, 1200)).addSegment(documents.slice(1200));
    index.delete(documents.flatMap((_, i) => (i % 5 === 0 ? [i] : [])));

    const knn = { field: 'v', query_vector: query, k: 8, filter: { term: { odd: true } } };
    const nearest = (live) =>
      live
        .flatMap((document, doc) => (document?.v && document.odd ? [[doc, SCORES[similarity](query, document.v)]] : []))
        .sort((a, b) => b[1] - a[1])
        .slice(0, 8)
        .map(([doc, score]) => [doc, expect.closeTo(score, 4)]);
    const live = documents.map((document, i) => (i % 5 === 0 ? undefined : document));
    expect(hitsOf(index, { knn })).toEqual(nearest(live));
    expect(hitsOf(index.mergeAll(), { query: { knn } })).toEqual(nearest(live.filter(Boolean)));
  });

  it('adds to the score of the query, and drops what is not similar enough', () => {
    const index = indexOf({ similarity: 'l2_norm' }).addSegment([{ v: [0, 0] }, { v: [1, 0] }, { v: [5, 0] }]);
    const knn = { field: 'v', query_vector: [0, 0], k: 3, similarity: 1, boost: 2 };
    expect(hitsOf(index, { knn, query: { match_all: {} } })).toEqual([
      [0, 3],
      [1, 2],
      [2, 1],
    ]);
  });

  it('scales the dot product of bytes', () => {
    const index = indexOf({ similarity: 'dot_product', element_type: 'byte' }).addSegment([{ v: [-128, 64] }]);
    expect(hitsOf(index, { knn: { field: 'v', query_vector: [-128, 0] } })).toEqual([[0, 0.75]]);
  });

  it.each([
    [{}, [1, 2, 3], 'different number of dimensions'],
    [{}, [0, 0], 'zero magnitude'],
    [{}, [1, 'a'], 'must hold numbers'],
    [
      {},
      [
        [1, 2],
        [3, 4],
      ],
      'multiple values',
    ],
    [{ similarity: 'dot_product' }, [1, 1], 'unit-length'],
    [{ element_type: 'byte' }, [1, 128], 'integers between'],
  ])('with %j refuses the vector %j', (options, v, reason) => {
    const cause = expect.objectContaining({ message: expect.stringContaining(reason) });
    expect(() => indexOf(options).addSegment([{ v }])).toThrow(expect.objectContaining({ cause }));
  });
});
