import { afterAll, beforeAll, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

let node;
let http;

const vector = { type: 'dense_vector', dims: 2, similarity: 'l2_norm' };
const properties = {
  n: { type: 'integer', copy_to: 'all', meta: { unit: 'm' } },
  all: { type: 'keyword' },
  number: { type: 'alias', path: 'n' },
  at: { type: 'geo_point' },
  when: { type: 'date_nanos', format: 'strict_date_optional_time_nanos' },
  v: vector,
  span: { type: 'double_range' },
  parts: { type: 'nested', properties: { v: vector, size: { type: 'long' } } },
};

beforeAll(async () => {
  node = await startNodeProcess();
  http = node.http;
  await http.ok('PUT', '/places', { settings: { number_of_shards: 3 }, mappings: { properties } });
  await http.ok('PUT', '/others', { mappings: { properties: { n: { type: 'keyword', doc_values: false } } } });
  const lines = Array.from({ length: 20 }, (_, n) => [
    { index: { _id: String(n) } },
    {
      n: `${n}`,
      at: [0, n],
      when: '2020-01-01T00:00:00.123456789Z',
      v: [n, 0],
      span: [{ gte: n }, { gte: n, lt: n + 1 }],
      parts: [0, 1].map((size) => ({ size, v: [n, size / 4] })),
    },
  ]);
  expect(await http.ok('POST', '/places/_bulk?refresh', lines.flat())).toMatchObject({ errors: false });
});
afterAll(() => node?.dispose());

const hitsOf = async (body) => (await http.ok('POST', '/places/_search', body)).hits.hits;
const idsOf = async (body) => (await hitsOf(body)).map(({ _id }) => _id).join(' ');

it('finds the k nearest of all shards, where the query finds those of each', async () => {
  const knn = { field: 'v', query_vector: [7.2, 0], k: 3, filter: { range: { n: { gte: 7 } } } };
  expect(await idsOf({ knn })).toBe('7 8 9');
  expect(await hitsOf({ query: { knn: { ...knn, k: 1 } } })).toHaveLength(3);
});

it('finds documents by their nested vectors', async () => {
  const knn = { field: 'parts.v', query_vector: [7.2, 0.25], k: 2 };
  expect(await idsOf({ knn })).toBe('7 8');
  const [best] = await hitsOf({
    query: { nested: { path: 'parts', query: { knn }, inner_hits: { fields: ['parts.size'] } } },
  });
  expect(best.inner_hits.parts.hits.hits).toMatchObject([
    { _id: '7', _nested: { offset: 1 }, fields: { 'parts.size': [1] } },
  ]);
});

it('sorts by distance across shards, and pages on', async () => {
  const sort = { _geo_distance: { at: '10.2,0', unit: 'km' } };
  const [first] = await hitsOf({ sort, size: 1 });
  expect(first).toMatchObject({ _id: '10', sort: [expect.closeTo(22.239, 2)] });
  expect(await idsOf({ sort, size: 2, search_after: first.sort })).toBe('11 9');
});

it('shows fields from the source and from columns', async () => {
  const query = { ids: { values: ['3'] } };
  const [read] = await hitsOf({ query, fields: ['number', 'all', 'v', { field: 'at', format: 'wkt' }] });
  expect(read.fields).toEqual({ number: [3], all: ['3'], v: [3, 0], at: ['POINT (0.0 3.0)'] });
  const [columns] = await hitsOf({ query, docvalue_fields: ['when', { field: 'n', format: '00' }] });
  expect(columns.fields).toEqual({ when: ['2020-01-01T00:00:00.123456789Z'], n: ['03'] });
});

it('merges the capabilities of fields over indices', async () => {
  expect(await http.ok('GET', '/_field_caps?fields=n')).toEqual({
    indices: ['others', 'places'],
    fields: {
      n: {
        integer: { type: 'integer', searchable: true, aggregatable: true, indices: ['places'], meta: { unit: ['m'] } },
        keyword: { type: 'keyword', searchable: true, aggregatable: false, indices: ['others'] },
      },
    },
  });
  const filtered = await http.ok('POST', '/_field_caps?fields=n', { index_filter: { exists: { field: 'at' } } });
  expect(filtered.indices).toEqual(['places']);
});

it('counts a document once in each bucket that its ranges touch', async () => {
  const histogram = { field: 'span', interval: 10, hard_bounds: { min: 0, max: 25 } };
  const { aggregations } = await http.ok('POST', '/places/_search', { aggs: { spans: { histogram } } });
  expect(aggregations.spans.buckets.map(({ key, doc_count }) => [key, doc_count])).toEqual([
    [0, 10],
    [10, 20],
    [20, 20],
  ]);
});
