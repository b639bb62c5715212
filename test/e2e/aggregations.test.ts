import { afterAll, beforeAll, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

let node;

// The same sales lie in one shard as `one`, and in three as `three`.
beforeAll(async () => {
  node = await startNodeProcess();
  const mappings = { properties: { shop: { type: 'keyword' }, at: { type: 'date', format: 'epoch_second' } } };
  const lines = Array.from({ length: 90 }, (_, _id) => [
    { index: { _id } },
    { shop: 'abc'[_id % 3], price: _id % 17, at: _id * 3600 },
  ]).flat();
  for (const [name, number_of_shards] of Object.entries({ one: 1, three: 3 })) {
    await node.http.ok('PUT', `/${name}`, { settings: { number_of_shards }, mappings });
    await node.http.ok('POST', `/${name}/_bulk?refresh`, lines);
  }
});
afterAll(() => node?.dispose());

const price = { field: 'price' };
const aggs = {
  prices: { cardinality: price },
  median: { percentiles: { ...price, percents: [50] } },
  pages: { composite: { size: 2, after: { shop: 'a' }, sources: [{ shop: { terms: { field: 'shop' } } }] } },
  early: { date_range: { field: 'at', ranges: [{ to: 7200 }] } },
  days: {
    auto_date_histogram: { field: 'at', buckets: 4 },
    aggs: { total: { cumulative_sum: { buckets_path: '_count' } } },
  },
  fullest: { max_bucket: { buckets_path: 'days>total' } },
};

it('gives the same aggregations on three shards as on one', async () => {
  const ask = async (index) =>
    (await node.http.ok('POST', `/${index}/_search?typed_keys`, { size: 0, aggs })).aggregations;
  const spread = await ask('three');
  expect(spread).toEqual(await ask('one'));
  expect(spread).toMatchObject({
    'cardinality#prices': { value: 17 },
    'tdigest_percentiles#median': { values: { '50.0': 8 } },
    'composite#pages': { after_key: { shop: 'c' } },
    'date_range#early': { buckets: [{ key: '*-7200', doc_count: 2 }] },
    'auto_date_histogram#days': { interval: '1d' },
    'bucket_metric_value#fullest': { value: 90, keys: ['259200'] },
  });
});
