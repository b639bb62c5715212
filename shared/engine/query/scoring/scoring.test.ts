import { describe, expect, it } from 'vitest';
import { MemoryIndex } from '../../testing/memory-index.js';
import { scoreExhaustively, search } from '../../testing/search.js';

const properties = {
  text: { type: 'text' },
  tag: { type: 'keyword' },
  n: { type: 'long' },
  day: { type: 'date' },
  place: { type: 'geo_point' },
  vector: { type: 'dense_vector', dims: 2 },
};
const few = new MemoryIndex({ properties })
  .addSegment([
    { tag: 'a', n: 2, day: '1970-01-02', place: '0,0', vector: [3, 4] },
    { tag: ['c', 'b'], n: [12, 7], day: '1970-01-03', place: '0,1', vector: [1, 0] },
  ])
  .addSegment([{ tag: 'b' }]);

function scoresOf(query) {
  const byDoc = scoreExhaustively(few, query).sort((a, b) => a.doc - b.doc);
  return byDoc.map(({ score }) => Number(score.toFixed(4)));
}

const scripted = (source, params = {}) => ({
  script_score: { query: { exists: { field: 'n' } }, script: { source, params } },
});

describe('function_score', () => {
  const functions = [
    { filter: { term: { tag: 'b' } }, weight: 3 },
    { filter: { exists: { field: 'n' } }, field_value_factor: { field: 'n' }, weight: 2 },
  ];

  it.each([
    [{ functions }, [4, 42, 3]],
    [{ functions, score_mode: 'sum' }, [4, 17, 3]],
    [{ functions, score_mode: 'avg' }, [2, 3.4, 1]],
    [{ functions, score_mode: 'first' }, [4, 3, 3]],
    [{ functions, score_mode: 'max', max_boost: 10, boost: 2 }, [8, 20, 6]],
    [{ functions, boost_mode: 'sum', min_score: 5 }, [5, 43]],
    [{ functions: functions.slice(0, 1) }, [1, 3, 3]],
    [{ weight: 2, score_mode: 'avg' }, [2, 2, 2]],
    [{ field_value_factor: { field: 'n', modifier: 'square', missing: 3 } }, [4, 49, 9]],
    [{ linear: { n: { origin: 2, scale: 4, offset: 1 } } }, [1, 0.5, 1]],
    [{ exp: { n: { origin: 2, scale: 5 }, multi_value_mode: 'max' } }, [1, 0.25, 1]],
    [{ gauss: { day: { scale: '1d' } } }, [0.5, 0.0625, 1]],
    [{ exp: { place: { origin: '0,0', scale: '111.195km', decay: 0.2 } } }, [1, 0.2, 1]],
    [{ boost: 3, script_score: { script: "_score + doc['tag'].size()" }, boost_mode: 'replace' }, [4, 5, 4]],
  ])('scores by %j', (body, scores) => expect(scoresOf({ function_score: body })).toEqual(scores));

  it('draws the same random scores for the same seed', () => {
    const draw = (seed) => scoresOf({ function_score: { random_score: { seed, field: 'tag' } } });
    expect(draw(1)).toEqual(draw(1));
    expect(draw(1)).not.toEqual(draw(2));
    expect(draw(1)[1]).toBe(draw(1)[2]);
    expect(new Set(scoresOf({ function_score: { random_score: {} } })).size).toBe(3);
  });

  it.each([
    [{ field_value_factor: { field: 'n' } }, /Missing value for field \[n\]/],
    [{ script_score: { script: '-1' } }, /must not produce negative scores/],
    [{ gauss: { tag: { origin: 1, scale: 1 } } }, /only numeric types/],
    [{ functions: [{ filter: { match_all: {} } }] }, /missing a function/],
    [{ functions, weight: 2 }, /not both/],
  ])('refuses %j', (body, reason) => expect(() => scoresOf({ function_score: body })).toThrow(reason));

  it('loses no hit to pruning, within any compound query', () => {
    const documents = Array.from({ length: 9000 }, (_, i) => ({ text: `w${i % 3} w${i % 7} x`, n: (i * 7919) % 1009 }));
    const many = new MemoryIndex({ properties }).addSegment(documents);
    const own = {
      function_score: { query: { match: { text: 'w1' } }, field_value_factor: { field: 'n', factor: 0.01 } },
    };
    const other = { match: { text: 'w5 w2' } };
    for (const query of [
      own,
      { bool: { should: [other, own] } },
      { bool: { must: [own, other] } },
      { dis_max: { queries: [own, other], tie_breaker: 0.5 } },
    ]) {
      const { ranked } = search(many, { query, track_total_hits: false });
      expect(ranked.map(({ score }) => score)).toEqual(
        scoreExhaustively(many, query)
          .slice(0, 10)
          .map(({ score }) => score),
      );
    }
  });
});

describe('a script in a search', () => {
  it.each([
    ["doc['n'].value / 2 + doc.n[-1]", [3, 15]],
    ['doc.day.value.dayOfMonth', [2, 3]],
    ["params._source.tag instanceof List ? 1 : doc['tag'].value.length() + 1", [2, 1]],
    ["Math.round(doc['place'].arcDistance(0, 0) / 1000)", [0, 111]],
    ["saturation(doc['n'].value, 2)", [0.5, 0.7778]],
    ["decayDateLinear('1970-01-01', '1d', '0', 0.75, doc['day'].value)", [0.75, 0.5]],
    ["cosineSimilarity(params.to, 'vector')", [0.8, 0]],
    ["dotProduct(params.to, doc['vector']) + l1norm(params.to, 'vector') + doc['vector'].magnitude", [18, 4]],
  ])('scores by %s', (source, scores) => expect(scoresOf(scripted(source, { to: [0, 2] }))).toEqual(scores));

  it.each([
    ["doc['day'].value.millis + doc['nope'].value", /No field found for \[nope\]/],
    ["doc['text'].value", /Text fields/],
    ['params.to.add(1)', /cannot be changed/],
  ])('fails on %s', (source, reason) => {
    expect(() => scoresOf(scripted(source, { to: [] }))).toThrow(
      expect.objectContaining({ cause: expect.objectContaining({ message: expect.stringMatching(reason) }) }),
    );
  });

  it('filters only what the other clauses let through', () => {
    const filter = [{ script: { script: "doc['n'].value > 2" } }, { exists: { field: 'n' } }];
    expect(scoreExhaustively(few, { bool: { filter } }).map(({ doc }) => doc)).toEqual([1]);
  });

  it.each([
    [{ type: 'number', order: 'desc', script: "doc['n'].empty ? 4.5 : doc['n'].value" }, [1, 2, 0]],
    [{ type: 'string', script: "doc['tag'][-1]" }, [0, 2, 1]],
  ])('sorts by %j', (_script, docs) =>
    expect(search(few, { sort: { _script } }).ranked.map(({ doc }) => doc)).toEqual(docs),
  );
});
