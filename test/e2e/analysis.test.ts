import { afterAll, beforeAll, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

let node;

beforeAll(async () => {
  node = await startNodeProcess();
});
afterAll(() => node?.dispose());

it("analyses with an index's own parts on every shard", async () => {
  const analysis = {
    tokenizer: { starts: { type: 'edge_ngram', max_gram: 10, token_chars: ['letter'] } },
    analyzer: { starts: { tokenizer: 'starts', filter: ['lowercase', 'asciifolding'] } },
  };
  const properties = {
    name: { type: 'text', analyzer: 'starts', search_analyzer: 'simple' },
    chinese: { type: 'text', analyzer: 'ik_max_word', search_analyzer: 'ik_smart' },
    brand: { type: 'keyword', normalizer: 'lowercase' },
  };
  const { http } = node;
  await http.ok('PUT', '/shoes', { settings: { number_of_shards: 3, analysis }, mappings: { properties } });
  const shoes = [
    { name: 'Éclair', chinese: '跑步鞋', brand: 'ACME' },
    { name: 'Eclipse', chinese: '皮鞋', brand: 'Acme' },
    { name: 'Echo', chinese: '拖鞋', brand: 'Other' },
  ];
  await http.ok(
    'POST',
    '/shoes/_bulk?refresh=true',
    shoes.flatMap((shoe, _id) => [{ index: { _id } }, shoe]),
  );

  const { aggregations } = await http.ok('POST', '/shoes/_search', {
    query: { bool: { must: [{ match: { name: 'ECL' } }, { match: { chinese: '鞋' } }] } },
    aggs: { brands: { terms: { field: 'brand' } } },
  });
  expect(aggregations.brands.buckets).toEqual([{ key: 'acme', doc_count: 2 }]);
  expect((await http.ok('GET', '/shoes/_mapping')).shoes.mappings).toEqual({ properties });
  const { tokens } = await http.ok('POST', '/shoes/_analyze', { field: 'brand', text: 'A B' });
  expect(tokens).toMatchObject([{ token: 'a b' }]);
});

it('refuses to create an index with a faulty definition, even an unused one', async () => {
  const settings = { analysis: { filter: { unused: { type: 'elvish' } } } };
  await expect(node.http.ok('PUT', '/faulty', { settings })).rejects.toThrow('Unknown filter type [elvish]');
});
