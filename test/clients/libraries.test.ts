// The official JavaScript clients, as published, with their helpers.
import { Client as OpenSearch } from '@opensearch-project/opensearch';
import { Client as Elastic8 } from 'elasticsearch-8';
import { Client as Elastic9 } from 'elasticsearch-9';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startNodeProcess } from '../harness/node-process.js';

const STARS = Array.from({ length: 250 }, (_, n) => ({ n, name: `star ${n}`, colour: n % 5 === 0 ? 'red' : 'blue' }));
const MAPPINGS = { properties: { n: { type: 'integer' }, name: { type: 'text' }, colour: { type: 'keyword' } } };
const RED = { term: { colour: 'red' } };

let node;

beforeAll(async () => {
  node = await startNodeProcess();
});
afterAll(() => node?.dispose());

async function collect(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}

/** Loads the stars in several requests, and one document that the mapping refuses. */
async function loadStars(client, index) {
  const dropped = [];
  const stats = await client.helpers.bulk({
    datasource: [...STARS, { n: 'many' }],
    onDocument: ({ n }) => ({ index: { _index: index, _id: String(n) } }),
    onDrop: ({ document, error }) => dropped.push([document.n, error.type]),
    flushBytes: 8_000,
    refreshOnCompletion: index,
  });
  expect(stats).toMatchObject({ successful: STARS.length, failed: 1 });
  expect(dropped).toEqual([['many', 'mapper_parsing_exception']]);
}

async function sniffedUrls(client) {
  const hosts = await new Promise((resolve, reject) => {
    client.on('sniff', (error, { meta }) => (error ? reject(error) : resolve(meta.sniff.hosts)));
  });
  return hosts.map(({ url }) => url.origin);
}

describe.each([
  ['8', Elastic8],
  ['9', Elastic9],
])('@elastic/elasticsearch %s', (major, Client) => {
  const index = `stars-${major}`;
  let client;

  beforeAll(async () => {
    client = new Client({ node: node.url, compression: true });
    await client.indices.create({ index, mappings: MAPPINGS, settings: { number_of_shards: 2 } });
    await loadStars(client, index);
  });
  afterAll(() => client?.close());

  it('takes the node for an Elasticsearch 8', async () => {
    expect(await client.ping()).toBe(true);
    expect((await client.info()).version.number).toMatch(/^8\.\d+\.\d+$/);
    expect(await client.cat.indices({ index, h: 'index' })).toBe(`${index}\n`);
    expect(await client.cat.count({ index, format: 'json' })).toMatchObject([{ count: '250' }]);
  });

  it('finds the nodes by sniffing', async () => {
    const sniffer = new Client({ node: node.url, sniffOnStart: true });
    expect(await sniffedUrls(sniffer.diagnostic)).toEqual([node.url]);
    expect(await sniffer.ping()).toBe(true);
    await sniffer.close();
  });

  it('writes a document with an awkward id, on a condition', async () => {
    const at = { index: `notes-${major}`, id: 'a/b c+d?é' };
    const { _seq_no, _primary_term } = await client.index({ ...at, document: { text: 'one' } });
    const update = { ...at, doc: { text: 'two' }, if_seq_no: _seq_no, if_primary_term: _primary_term };
    await client.update(update);
    await expect(client.update(update)).rejects.toMatchObject({ name: 'ResponseError', statusCode: 409 });
    expect(await client.get(at)).toMatchObject({ _id: at.id, _source: { text: 'two' } });
    expect(await client.exists(at)).toBe(true);
    await client.delete(at);
    expect(await client.exists(at)).toBe(false);
    await expect(client.get(at)).rejects.toMatchObject({ statusCode: 404 });
  });

  it('asks whether indices and aliases exist', async () => {
    await client.indices.putAlias({ index, name: `sky-${major}` });
    expect(await client.indices.exists({ index })).toBe(true);
    expect(await client.indices.exists({ index: 'none' })).toBe(false);
    expect(await client.indices.existsAlias({ name: `sky-${major}` })).toBe(true);
    expect(await client.indices.existsAlias({ name: 'none' })).toBe(false);
  });

  it('searches, alone and with the helpers', async () => {
    const { aggregations } = await client.search({ index, aggs: { colours: { terms: { field: 'colour' } } } });
    expect(aggregations.colours.buckets.map(({ doc_count }) => doc_count)).toEqual([200, 50]);
    const first = await client.helpers.search({ index, query: RED, sort: 'n', size: 2 });
    expect(first).toMatchObject([STARS[0], STARS[5]]);

    const msearch = client.helpers.msearch({ operations: 2 });
    const searches = [index, 'none'].map((name) =>
      msearch.search({ index: name }, { query: { match: { name: '7' } } }),
    );
    const [found, missing] = await Promise.allSettled(searches);
    msearch.stop();
    expect(found.value.documents).toEqual([STARS[7]]);
    expect(missing.reason.statusCode).toBe(404);
  });

  it('pages by scroll, and by point in time', async () => {
    expect(await collect(client.helpers.scrollDocuments({ index, size: 100, sort: 'n' }))).toEqual(STARS);

    const { id } = await client.openPointInTime({ index, keep_alive: '1m' });
    const page = { pit: { id }, sort: ['_shard_doc'], size: 200 };
    const { hits } = (await client.search(page)).hits;
    const rest = (await client.search({ ...page, search_after: hits.at(-1).sort })).hits.hits;
    expect(new Set([...hits, ...rest].map(({ _id }) => _id)).size).toBe(STARS.length);
    expect(await client.closePointInTime({ id })).toMatchObject({ succeeded: true });
  });

  it('shows a deprecation warning', async () => {
    const { warnings } = await client.transport.request({ method: 'GET', path: `/${index}/star/1` }, { meta: true });
    expect(warnings).toEqual([expect.stringContaining('[types removal]')]);
  });
});

describe('@opensearch-project/opensearch', () => {
  const index = 'stars-open';
  let client;

  beforeAll(async () => {
    client = new OpenSearch({ node: node.url, compression: 'gzip', suggestCompression: true });
    await client.indices.create({ index, body: { mappings: MAPPINGS } });
    await loadStars(client, index);
  });
  afterAll(() => client?.close());

  it('finds the nodes by sniffing', async () => {
    const sniffer = new OpenSearch({ node: node.url, sniffOnStart: true });
    expect(await sniffedUrls(sniffer)).toEqual([node.url]);
    expect((await sniffer.ping()).body).toBe(true);
    await sniffer.close();
  });

  it('searches with the helpers', async () => {
    expect(await client.helpers.search({ index, body: { query: RED, sort: 'n', size: 1 } })).toEqual([STARS[0]]);
    expect(await collect(client.helpers.scrollDocuments({ index, size: 100, body: { sort: 'n' } }))).toEqual(STARS);
    const msearch = client.helpers.msearch({ operations: 1 });
    expect((await msearch.search({ index }, { query: { match: { name: '7' } } })).documents).toEqual([STARS[7]]);
    msearch.stop();
  });

  it('searches a point in time', async () => {
    const { pit_id } = (await client.createPit({ index, keep_alive: '1m' })).body;
    expect((await client.search({ body: { pit: { id: pit_id }, query: RED } })).body.hits.total.value).toBe(50);
    expect((await client.deletePit({ body: { pit_id: [pit_id] } })).body.pits).toEqual([{ pit_id, successful: true }]);
  });
});
