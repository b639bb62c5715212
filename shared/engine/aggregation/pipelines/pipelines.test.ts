import { expect, test } from 'vitest';
import { MemoryIndex } from '../../testing/memory-index.js';
import { aggregate } from '../testing/aggregate.js';

// The sums are 1, 4, a gap, 9 and 5.
const sales = [1, 4, undefined, 9, 5].flatMap((price, step) => (price === undefined ? [] : { step, price }));
const shards = [sales.slice(0, 1), sales.slice(1)].map((docs) => new MemoryIndex().addSegment(docs));
const steps = (aggs, options) => ({
  histogram: { field: 'step', interval: 1, ...options },
  aggs: { ...aggs, sum: { sum: { field: 'price' } } },
});
const ask = (aggs) => JSON.parse(aggregate(shards, aggs));
const buckets_path = 'sum';
const none = undefined;

test.each([
  [{ derivative: { buckets_path } }, [none, 3, null, null, -4]],
  [{ derivative: { buckets_path, gap_policy: 'insert_zeros' } }, [none, 3, -4, 9, -4]],
  [{ cumulative_sum: { buckets_path } }, [1, 5, 5, 14, 19]],
  [{ serial_diff: { buckets_path, lag: 2 } }, [none, none, none, 5, none]],
  [{ moving_fn: { buckets_path, window: 2, script: 'MovingFunctions.max(values)' } }, [null, 1, none, 4, 9]],
  [{ moving_fn: { buckets_path, window: 2, shift: 1, script: 'MovingFunctions.sum(values)' } }, [1, 5, none, 13, 14]],
  [{ bucket_script: { buckets_path: { x: 'sum', at: '_key' }, script: 'params.x * params.at' } }, [0, 4, none, 27, 20]],
])('%j', (piped, expected) => {
  expect(ask({ a: steps({ piped }) }).a.buckets.map((bucket) => bucket.piped?.value)).toEqual(expected);
});

test.each([
  [{ bucket_selector: { buckets_path, script: 'params._value > 4' } }, ['3.0', '4.0']],
  [{ bucket_sort: { sort: [{ sum: 'desc' }], from: 1 } }, ['4.0', '1.0', '0.0']],
  [{ bucket_sort: { size: 3 } }, ['0.0', '1.0', '2.0']],
])('%j keeps the names of keyed buckets', (piped, expected) => {
  expect(Object.keys(ask({ a: steps({ piped }, { keyed: true }) }).a.buckets)).toEqual(expected);
});

test.each([
  [{ avg_bucket: { buckets_path: 'a>sum' } }, { value: 4.75 }],
  [{ sum_bucket: { buckets_path: 'a>_count' } }, { value: 4 }],
  [{ min_bucket: { buckets_path: 'a>sum', gap_policy: 'insert_zeros' } }, { value: 0, keys: ['2.0'] }],
  [{ max_bucket: { buckets_path: 'a>rise' } }, { value: 5, keys: ['4.0'] }],
  [{ max_bucket: { buckets_path: 'a>spread[50.0]' } }, { value: 9, keys: ['3.0'] }],
  [{ stats_bucket: { buckets_path: 'a.sum' } }, { count: 4, min: 1, max: 9, avg: 4.75, sum: 19 }],
  [{ percentiles_bucket: { buckets_path: 'a>sum', percents: [50] } }, { values: { '50.0': 5 } }],
])('%j', (piped, expected) => {
  const rise = { derivative: { buckets_path: 'total' } };
  const inner = { rise, total: { cumulative_sum: { buckets_path } }, spread: { percentiles: { field: 'price' } } };
  expect(ask({ piped, a: steps(inner) }).piped).toEqual(expected);
});

const derivative = (path) => ({ derivative: { buckets_path: path } });
const busy = { bucket_script: { buckets_path: '_count', script: 'int n = 0; while (n < 900000) n++; n' } };

test.each([
  [steps({ x: derivative('other') }), 'No aggregation found for path [other]'],
  [steps({ x: derivative('y'), y: derivative('x') }), 'Cyclical dependency'],
  [steps({ x: derivative('sum') }, { min_doc_count: 1 }), 'must have min_doc_count of 0'],
  [{ terms: { field: 'step' }, aggs: { x: derivative('_count') } }, 'must have a histogram'],
  [steps({ x: derivative('all'), all: { stats: { field: 'price' } } }), 'contains multiple values'],
  [steps({ x: { max_bucket: { buckets_path } } }), 'must be a multi-bucket aggregation'],
  [steps({ busy }, { interval: 0.01 }), 'the pipelines take more than'],
])('refusal %#', (a, reason) => {
  expect(() => ask({ a })).toThrow(reason);
});
