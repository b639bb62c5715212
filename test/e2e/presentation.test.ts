import { afterAll, beforeAll, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

const TEXTS = ['red giant star', 'red dwarf star', 'white dwarf', 'giant planet', 'red red planet', 'neutron star'];

let node;
let http;

beforeAll(async () => {
  node = await startNodeProcess();
  http = node.http;
  const text = { type: 'text', fields: { typed: { type: 'completion' } } };
  for (const [name, number_of_shards] of Object.entries({ sky: 3, one: 1 })) {
    await http.ok('PUT', `/${name}`, { settings: { number_of_shards }, mappings: { properties: { text } } });
    await http.ok(
      'POST',
      `/${name}/_bulk?refresh`,
      TEXTS.flatMap((text, _id) => [{ index: { _id } }, { text }]),
    );
  }
});
afterAll(() => node?.dispose());

const search = (body, path = '/sky/_search') => http.ok('POST', path, body);
const idsOf = async (body, path?) => (await search(body, path)).hits.hits.map(({ _id }) => _id).sort();

it('highlights the hits of all shards', async () => {
  const { hits } = await search({ query: { match: { text: 'dwarf' } }, highlight: { fields: { text: {} } } });
  expect(hits.hits.flatMap(({ highlight }) => highlight.text).sort()).toEqual([
    'red <em>dwarf</em> star',
    'white <em>dwarf</em>',
  ]);
});

it('joins the suggestions of all shards', async () => {
  const suggest = {
    text: 'stra',
    word: { term: { field: 'text' } },
    whole: { text: 'red dwraf', phrase: { field: 'text', confidence: 0, size: 1 } },
    rest: { prefix: 'red ', completion: { field: 'text.typed', size: 2 } },
  };
  const reply = await search({ suggest }, '/sky/_search?typed_keys&pre_filter_shard_size=1');
  expect(reply.hits.hits).toEqual([]);
  expect(reply.suggest).toMatchObject({
    'term#word': [{ text: 'stra', offset: 0, length: 4, options: [{ text: 'star', score: 0.75, freq: 3 }] }],
    'phrase#whole': [{ options: [{ text: 'red dwarf' }] }],
    'completion#rest': [{ options: [{ _id: '1', _source: { text: TEXTS[1] } }, { text: TEXTS[0] }] }],
  });
  const { completion } = (await http.ok('GET', '/sky/_stats/completion?fields=text.*'))._all.total;
  expect(completion.fields['text.typed'].size_in_bytes).toBeGreaterThan(TEXTS.join('').length);
});

it('sorts and aggregates on text once fielddata is on, and accounts for it while its segments last', async () => {
  const body = { sort: { text: 'desc' }, size: 1, aggs: { words: { terms: { field: 'text', size: 2 } } } };
  const heldBytes = async () =>
    (await http.ok('GET', '/sky/_stats/fielddata'))._all.total.fielddata.memory_size_in_bytes;
  expect((await http.request('POST', '/sky/_search', body)).status).toBe(400);
  await http.ok('PUT', '/sky/_mapping', { properties: { text: { type: 'text', fielddata: true } } });
  expect(await idsOf({ query: { exists: { field: 'text' } } })).toHaveLength(6);
  expect(await heldBytes()).toBe(0);

  const { hits, aggregations } = await search(body);
  expect(hits.hits).toMatchObject([{ _id: '2', sort: ['white'] }]);
  expect(aggregations.words.buckets).toEqual([
    { key: 'red', doc_count: 3 },
    { key: 'star', doc_count: 3 },
  ]);
  const bytes = await heldBytes();
  expect(bytes).toBeGreaterThan(0);
  expect(await http.ok('GET', '/_cat/fielddata?format=json&bytes=b')).toMatchObject([
    { field: 'text', size: String(bytes) },
  ]);

  await http.ok(
    'POST',
    '/sky/_bulk?refresh',
    TEXTS.flatMap((text, _id) => [{ index: { _id } }, { text }]),
  );
  expect(await heldBytes()).toBe(0);
});

it('lists the terms of stored, missing and artificial documents', async () => {
  const parameters = { fields: ['text'], term_statistics: true, offsets: false };
  const { docs } = await search(
    { parameters, docs: [{ _id: '4' }, { _id: '9' }, { doc: { text: 'blue' } }] },
    '/one/_mtermvectors',
  );
  expect(docs[0].term_vectors.text).toEqual({
    field_statistics: { sum_doc_freq: 14, doc_count: 6, sum_ttf: 15 },
    terms: {
      planet: { doc_freq: 2, ttf: 2, term_freq: 1, tokens: [{ position: 2 }] },
      red: { doc_freq: 3, ttf: 4, term_freq: 2, tokens: [{ position: 0 }, { position: 1 }] },
    },
  });
  expect(docs[1]).toMatchObject({ _id: '9', found: false });
  expect(docs[2].term_vectors.text.terms).toEqual({ blue: { term_freq: 1, tokens: [{ position: 0 }] } });
});

it('finds documents like one that lies in another shard', async () => {
  const like = (options) => ({
    query: { more_like_this: { fields: ['text'], min_term_freq: 1, min_doc_freq: 1, ...options } },
  });
  expect(await idsOf(like({ like: { _id: '3' } }))).toEqual(['0', '4']);
  expect(await idsOf(like({ like: { _index: 'one', _id: '3' }, unlike: 'planet', include: true }))).toEqual(['0', '3']);
  expect(await idsOf(like({ like: [{ _id: 'absent' }, 'white neutron'] }))).toEqual(['2', '5']);
});

it.each([
  [{ precision: {} }, 2 / 3],
  [{ recall: {} }, 2 / 3],
  [{ mean_reciprocal_rank: {} }, 1 / 2],
  [{ dcg: { k: 2, normalize: true } }, 3 / Math.log2(3) / (3 + 1 / Math.log2(3))],
  [{ expected_reciprocal_rank: { maximum_relevance: 2 } }, 3 / 4 / 2 + 1 / 16 / 3],
])('scores a ranking by %j', async (metric, score) => {
  const ratings = Object.entries({ 1: 2, 5: 1, 2: 1 }).map(([_id, rating]) => ({ _index: 'sky', _id, rating }));
  const requests = [
    { id: 'good', request: { query: { match: { text: 'star' } }, sort: '_id' }, ratings },
    { id: 'bad', request: { query: { unheard_of: {} } }, ratings },
  ];
  const reply = await search({ requests, metric }, '/sky/_rank_eval');
  expect(reply.metric_score).toBeCloseTo(score, 10);
  expect(reply.details.good.unrated_docs).toEqual([{ _index: 'sky', _id: '0' }]);
  expect(Object.keys(reply.failures)).toEqual(['bad']);
});
