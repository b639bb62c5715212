import { describe, expect, test } from 'vitest';
import { MemoryIndex } from '../testing/memory-index.js';
import { aggregate } from './testing/aggregate.js';

const mapping = { properties: { n: { type: 'long' }, by: { type: 'keyword' }, text: { type: 'text' } } };
const docs = Array.from({ length: 5000 }, (_, n) => ({
  n,
  by: 'abc'[n % 3],
  text: n % 100 === 0 ? 'The bird flu' : n % 2 === 0 ? 'the bird' : 'the cat',
}));
const shards = [
  new MemoryIndex(mapping).addSegment(docs.slice(0, 4200)).addSegment(docs.slice(4200, 4500)),
  new MemoryIndex(mapping).addSegment(docs.slice(4500)),
];
const ask = (definition, query, indices = shards) => JSON.parse(aggregate(indices, { a: definition }, { query })).a;

describe('scripted_metric', () => {
  const summing = {
    params: { factor: 200 },
    init_script: 'state.sum = 0L',
    map_script: 'state.sum += doc.n.value * params.factor',
    combine_script: 'state.sum',
    reduce_script: 'def sum = 0; for (part in states) sum += part; return sum',
  };

  test('keeps a state for each bucket, and a long stays one between nodes', () => {
    expect(ask({ scripted_metric: summing })).toEqual({ value: 100 * 4999 * 5000 });
    const aggs = { own: { scripted_metric: summing }, plain: { sum: { field: 'n' } } };
    const { buckets } = ask({ terms: { field: 'by' }, aggs });
    expect(buckets.map(({ own }) => own.value)).toEqual(buckets.map(({ plain }) => 200 * plain.value));
  });

  test('sends maps with keys of any type', () => {
    const scripted_metric = {
      map_script: 'state.merge(doc.n.value % 2, 1, (a, b) -> a + b)',
      combine_script: 'state',
      reduce_script: "['odd': states.stream().map(s -> s.get(1L)).collect(Collectors.toList())]",
    };
    expect(ask({ scripted_metric })).toEqual({ value: { odd: [2250, 250] } });
  });

  test.each([
    [
      { params: { big: 'x'.repeat(100_000) }, map_script: 'state[doc.n.value] = params.big + doc.n.value' },
      /more than 256mb/,
    ],
    [{ combine_script: 'state.self = state; state' }, /runtime error/],
    [{ reduce_script: undefined }, /reduce_script/],
  ])('refuses %j', (change, reason) => {
    expect(() => ask({ scripted_metric: JSON.parse(JSON.stringify({ ...summing, ...change })) })).toThrow(reason);
  });
});

describe('significant_text', () => {
  const counts = ({ buckets }) => buckets.map(({ key, doc_count, bg_count }) => [key, doc_count, bg_count]);
  const flu = { match: { text: 'flu' } };

  test('weighs the words of the matches against the index, or a part of it', () => {
    expect(counts(ask({ significant_text: { field: 'text' } }, flu))).toEqual([
      ['flu', 50, 50],
      ['bird', 50, 2500],
    ]);
    const part = { field: 'text', exclude: ['flu'], background_filter: { range: { n: { lt: 1000 } } } };
    expect(counts(ask({ significant_text: part }, flu))).toEqual([['bird', 50, 500]]);
    expect(ask({ significant_text: { field: 'unmapped' } }, flu).buckets).toEqual([]);
  });

  test('counts a copied passage once', () => {
    const texts = ['a', 'b', 'c'].map((own) => `flu ${own} sent from my small blue phone`);
    const index = new MemoryIndex(mapping).addSegment([...texts, 'other', 'words'].map((text) => ({ text })));
    const keys = (filter_duplicate_text) =>
      ask({ significant_text: { field: 'text', filter_duplicate_text } }, flu, [index]).buckets.map(({ key }) => key);
    expect(keys(false)).toContain('phone');
    expect(keys(true)).toEqual(['flu']);
  });
});

test('diversified_sampler takes the best of each value', () => {
  const query = { function_score: { field_value_factor: { field: 'n' }, boost_mode: 'replace' } };
  const chosen = (diversified_sampler) =>
    ask({ diversified_sampler, aggs: { n: { terms: { field: 'n' } } } }, query, [shards[0]]).n.buckets.map(
      (b) => b.key,
    );
  expect(chosen({ field: 'by' })).toEqual([4497, 4498, 4499]);
  const thousands = { script: 'doc.n.value / 1000', max_docs_per_value: 2, shard_size: 5 };
  expect(chosen(thousands)).toEqual([2999, 3998, 3999, 4498, 4499]);
});

test('moving_avg averages the buckets before each', () => {
  const averages = (options) => {
    const aggs = { first: { min: { field: 'n' } }, mean: { moving_avg: { buckets_path: 'first', ...options } } };
    return ask({ histogram: { field: 'n', interval: 1000 }, aggs }).buckets.map(({ mean }) => mean?.value);
  };
  expect(averages({ window: 2 })).toEqual([undefined, 0, 500, 1500, 2500]);
  expect(averages({ model: 'ewma', settings: { alpha: 0.5 } })).toEqual([undefined, 0, 500, 1250, 2125]);
  expect(() => averages({ predict: 2 })).toThrow('[predict] is not supported');
});
