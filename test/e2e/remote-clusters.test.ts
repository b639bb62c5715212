// Two clusters that each hold a part of the data, against one that holds it all.
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { freePort } from '../harness/free-port.js';
import { startNodeProcess } from '../harness/node-process.js';
import { startCluster } from '../harness/process-cluster.js';

const WORDS = ['red', 'sky', 'far', 'cold', 'star', 'dust', 'nova'];
const properties = {
  n: { type: 'integer' },
  text: { type: 'text' },
  tag: { type: 'keyword' },
  at: { type: 'date' },
  mass: { type: 'double' },
  ip: { type: 'ip' },
  place: { type: 'geo_point' },
  name: { type: 'completion' },
  vector: { type: 'dense_vector', dims: 2, similarity: 'l2_norm' },
};
const documentOf = (n) => ({
  n,
  text: WORDS.filter((_, bit) => ((n * n + 1) >> bit) & 1).join(' '),
  tag: n % 11 === 0 ? undefined : `t${n % 7}`,
  at: Date.UTC(2020, 0, 1 + ((n * 37) % 90)),
  mass: ((n * 53) % 90) / 4,
  ip: `10.0.${n % 4}.${n}`,
  place: [n, n / 2],
  name: { input: `star ${n}`, weight: n },
  vector: [(n * 7) % 90, n / 100],
});
/** Each has the documents whose number leaves this remainder. The first lies in the near cluster. */
const INDICES = ['logs-a', 'logs-b', 'logs-c'];
const BOTH = 'logs-*,far:logs-*';

let near;
let far;
let whole;

async function fill(http, index) {
  const remainder = INDICES.indexOf(index);
  const settings = { number_of_shards: remainder === 1 ? 1 : 2, number_of_replicas: 0 };
  const aliases = { early: { filter: { range: { n: { lt: 10 } } } } };
  await http.ok('PUT', `/${index}`, { settings, aliases, mappings: { properties } });
  const numbers = Array.from({ length: 30 }, (_, i) => 3 * i + remainder);
  await http.ok(
    'POST',
    `/${index}/_bulk?refresh`,
    numbers.flatMap((n) => [{ index: { _id: n } }, documentOf(n)]),
  );
}

beforeAll(async () => {
  const settings = { 'thread_pool.search.size': 1 };
  const nodes = { seed: 'master', worker: 'gateway,coordinator,data' };
  far = await startCluster({ nodes, discovery: 'seed_hosts', settings });
  const remote = { 'cluster.remote.far.seeds': far.node('seed').grpcAddress };
  await Promise.all([
    startNodeProcess({ ...settings, ...remote }).then((node) => (near = node)),
    startNodeProcess(settings).then((node) => (whole = node)),
  ]);
  await Promise.all(INDICES.flatMap((index, i) => [fill(whole.http, index), fill((i ? far : near).http, index)]));
}, 120_000);
afterAll(() => Promise.all([near?.dispose(), far?.dispose(), whole?.dispose()]));

const search = (path, body?) => near.http.ok('POST', `/${path}`, body);
const errorOf = async (path, body?) => {
  const reply = await near.http.request('POST', `/${path}`, body);
  return { status: reply.status, ...reply.body.error };
};
const configure = (alias, options) =>
  near.http.ok('PUT', '/_cluster/settings', { persistent: { cluster: { remote: { [alias]: options } } } });
/** What is left of a reply once it no longer says where things lie. */
const placeless = (reply) =>
  JSON.parse(JSON.stringify({ ...reply, took: 0, _clusters: undefined }).replaceAll('far:', ''));

describe('two clusters answer as one', () => {
  const byMass = { function_score: { field_value_factor: { field: 'mass' } } };
  const perMonth = {
    date_histogram: { field: 'at', calendar_interval: 'month' },
    aggs: { sum: { sum: { field: 'mass' } }, change: { derivative: { buckets_path: 'sum' } } },
  };
  const aggs = {
    perMonth,
    best: { max_bucket: { buckets_path: 'perMonth>sum' } },
    tags: { terms: { field: 'tag', size: 3 }, aggs: { top: { top_hits: { size: 2, sort: 'mass' } } } },
    distinct: { cardinality: { field: 'tag' } },
    median: { percentiles: { field: 'mass', percents: [50] } },
    pages: { composite: { size: 4, sources: [{ tag: { terms: { field: 'tag' } } }] } },
  };
  const suggest = {
    names: { prefix: 'star', completion: { field: 'name' } },
    spelling: { text: 'stat', term: { field: 'text' } },
  };

  it.each(
    Object.entries({
      scores: { query: byMass, from: 7, size: 20 },
      'a page past the end': { sort: 'n', from: 85 },
      'no hits': { size: 0, from: 5, track_total_hits: 40 },
      'missing keywords': { sort: [{ tag: { order: 'desc', missing: '_first' } }, 'n'], size: 30 },
      'formatted dates': { sort: { at: { order: 'desc', format: 'dd/MM/yyyy' } }, track_scores: true },
      addresses: { sort: 'ip', size: 40 },
      distances: { sort: { _geo_distance: { place: [40.1, 20] } } },
      search_after: { sort: ['tag', 'mass'], search_after: ['t2', 10] },
      highlights: { query: { match: { text: 'red sky' } }, sort: 'n', highlight: { fields: { text: {} } } },
      collapse: { query: byMass, from: 1, collapse: { field: 'tag', inner_hits: { name: 'first', sort: 'n' } } },
      'sorted collapse': { sort: 'at', collapse: { field: 'tag' }, _source: false },
      knn: { knn: { field: 'vector', query_vector: [40, 0], k: 5, num_candidates: 10 } },
      boosts: { query: byMass, indices_boost: [{ 'logs-b': 1.01 }], size: 30 },
      aggregations: { size: 0, aggs },
      suggestions: { suggest },
    }),
  )('%s', async (_name, body) => {
    const reply = await search(`${BOTH}/_search?typed_keys`, body);
    expect(reply._clusters).toEqual({ total: 2, successful: 2, skipped: 0 });
    expect(placeless(reply)).toEqual(placeless(await whole.http.ok('POST', '/logs-*/_search?typed_keys', body)));
  });

  it('in counts, msearch and field_caps', async () => {
    expect((await search(`${BOTH}/_count?q=n:<50`)).count).toBe(50);
    const { responses } = await search('_msearch', [{ index: 'far:logs-b' }, {}, { index: ['logs-a', '*:*'] }, {}]);
    expect(responses.map(({ hits }) => hits.total.value)).toEqual([30, 90]);
    const caps = await search(`${BOTH}/_field_caps?fields=ta*`);
    expect(caps.indices).toEqual(['far:logs-b', 'far:logs-c', 'logs-a']);
    expect(caps.fields).toEqual({ tag: { keyword: { type: 'keyword', searchable: true, aggregatable: true } } });
    const filtered = await search(`${BOTH}/_field_caps?fields=n`, { index_filter: { term: { n: 2 } } });
    expect(filtered.indices).toEqual(['far:logs-c']);
  });
});

describe('names', () => {
  it('a remote index goes by its alias wherever _index is shown or asked for', async () => {
    const body = { sort: 'n', size: 3, aggs: { indices: { terms: { field: '_index' } } } };
    const { hits, aggregations } = await search(`${BOTH}/_search`, body);
    expect(hits.hits.map(({ _index }) => _index)).toEqual(['logs-a', 'far:logs-b', 'far:logs-c']);
    expect(aggregations.indices.buckets.map(({ key }) => key)).toEqual(['far:logs-b', 'far:logs-c', 'logs-a']);
    expect((await search(`${BOTH}/_count`, { query: { term: { _index: 'far:logs-c' } } })).count).toBe(30);
  });

  it.each([
    ['*:logs-b', 30],
    ['far:logs-*,far:-logs-b', 30],
    ['logs-a,*:logs-*,-far:logs-b', 60],
    ['logs-a,*:logs-*,-far:*', 30],
    ['logs-a,far:none-*', 30],
    ['none*:logs-*', 0],
  ])('%s has %i documents', async (names, count) => {
    expect((await search(`${names}/_count`)).count).toBe(count);
  });

  it("a remote's filtered alias narrows the search", async () => {
    expect((await search('far:early/_count')).count).toBe(6);
  });

  it('lookups and stored scripts are those of the cluster that is asked', async () => {
    await near.http.ok('PUT', '/_scripts/odd', { script: { lang: 'painless', source: "doc['n'].value % 2 == 1" } });
    expect((await search('far:*/_count', { query: { script: { script: { id: 'odd' } } } })).count).toBe(30);
    const lookup = { terms: { tag: { index: 'logs-a', id: '3', path: 'tag' } } };
    const { count } = await whole.http.ok('GET', '/logs-b,logs-c/_count?q=tag:t3');
    expect((await search('far:*/_count', { query: lookup })).count).toBe(count);
  });

  it.each([
    ['nowhere:logs/_search', {}, 404, 'no such remote cluster: [nowhere]'],
    ['far:none/_search', {}, 404, 'no such index [none]'],
    ['far:/_search', {}, 400, 'no index'],
    ['far:far:logs-b/_search', {}, 400, 'is in a remote cluster'],
    ['far:logs-b/_search?scroll=1m', {}, 400, '[scroll]'],
    ['far:*/_pit?keep_alive=1m', {}, 400, 'is in a remote cluster'],
    [`${BOTH}/_search?search_type=dfs_query_then_fetch`, {}, 400, '[dfs_query_then_fetch]'],
    ['far:*/_search', { query: { more_like_this: { like: { _id: '1' } } } }, 400, '[more_like_this]'],
    ['far:*/_search', { query: { nonsense: {} } }, 400, 'nonsense'],
  ])('%s %j is refused', async (path, body, status, reason) => {
    expect(await errorOf(path, body)).toMatchObject({ status, reason: expect.stringContaining(reason) });
  });

  it('a shard that fails is named with its cluster', async () => {
    await far.http.ok('PUT', '/bare', { settings: { number_of_replicas: 0 } });
    const { _shards, hits } = await search('logs-a,far:bare,far:logs-b/_search', { sort: 'n' });
    expect(_shards).toMatchObject({ total: 4, successful: 3, failed: 1, failures: [{ index: 'far:bare' }] });
    expect(hits.total.value).toBe(60);
  });
});

describe('settings', () => {
  it('add, override and remove a remote while the cluster runs', async () => {
    const seeds = [`127.0.0.1:${await freePort()}`, far.node('worker').grpcAddress];
    await configure('two', { seeds });
    expect((await search('two:logs-b/_count')).count).toBe(30);
    await configure('far', { skip_unavailable: true });
    expect(await near.http.ok('GET', '/_remote/info')).toMatchObject({
      far: { connected: true, seeds: [far.node('seed').grpcAddress], skip_unavailable: true },
      two: { connected: true, seeds, num_nodes_connected: 1, skip_unavailable: false },
    });
    await configure('two', { seeds: null });
    expect(Object.keys(await near.http.ok('GET', '/_remote/info'))).toEqual(['far']);
    expect((await errorOf('two:logs-b/_count')).status).toBe(404);
  });

  it.each([{ seeds: 'http://a:1' }, { seed: 'a' }, { skip_unavailable: 'maybe' }, { mode: 'proxy' }])(
    '%j is refused',
    (options) => expect(configure('bad', options)).rejects.toThrow(/400.*cluster\.remote\.bad\./),
  );
});

describe('a remote in trouble', () => {
  const SKIPPED = { _clusters: { total: 2, successful: 1, skipped: 1 }, hits: { total: { value: 30 } } };
  const UNAVAILABLE = { status: 503, type: 'connect_transport_exception', cluster: 'far' };

  it('is not skipped for a fault in the request', async () => {
    await configure('far', { skip_unavailable: true });
    expect(await search('logs-a,far:none/_search')).toMatchObject(SKIPPED);
    const failure = await errorOf('far:logs-b/_search', { sort: 'unmapped' });
    expect(failure).toMatchObject({ status: 400, failed_shards: [{ index: 'far:logs-b' }] });
  });

  it('stops working for a client that has gone', async () => {
    const running = async () => (await far.http.ok('GET', '/logs-b/_stats/search'))._all.total.search.query_current;
    const client = new AbortController();
    const source = 'double x = 0; for (int i = 0; i < 900000; i++) { x += Math.sin(i) } return x < 9';
    const filter = Array.from({ length: 200 }, () => ({ script: { script: { source } } }));
    const asked = fetch(`${near.url}/far:logs-b/_search`, {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ query: { bool: { filter } } }),
      signal: client.signal,
    });
    await eventually(async () => expect(await running()).toBe(1));
    client.abort();
    await expect(asked).rejects.toThrow();
    await eventually(async () => expect(await running()).toBe(0));
    const hurried = await search('far:logs-b/_search', { query: { bool: { filter } }, timeout: '50ms' });
    expect(hurried).toMatchObject({ timed_out: true, _clusters: { successful: 1 } });
  });

  it('fails the search or is skipped while it is frozen, and is searched again afterwards', async () => {
    const seed = far.node('seed');
    await configure('far', { skip_unavailable: false, ping_timeout: '200ms' });
    await configure('lax', { seeds: seed.grpcAddress, skip_unavailable: true, ping_timeout: '200ms' });
    await configure('two', { seeds: [seed.grpcAddress, far.node('worker').grpcAddress], ping_timeout: '200ms' });
    seed.freeze();
    const asked = [errorOf(`${BOTH}/_search`), search('logs-a,lax:*/_search'), search('two:logs-b/_count')];
    const [failure, reply, fromSecondSeed] = await Promise.all(asked).finally(() => seed.thaw());
    expect(fromSecondSeed.count).toBe(30);
    expect(failure).toMatchObject({ ...UNAVAILABLE, reason: expect.stringContaining('remote cluster [far]') });
    expect(reply).toMatchObject(SKIPPED);
    await configure('far', { ping_timeout: null });
    await eventually(async () => expect((await search(`${BOTH}/_count`)).count).toBe(90));
  });

  it('fails the search or is skipped while it is down', async () => {
    await far.node('seed').kill();
    expect(await errorOf(`${BOTH}/_search`)).toMatchObject(UNAVAILABLE);
    expect(await search('logs-a,lax:*/_search')).toMatchObject(SKIPPED);
    expect((await search('lax:*/_search')).hits.hits).toEqual([]);
    expect((await errorOf('lax:*/_search', { query: { nonsense: {} } })).status).toBe(400);
    expect((await near.http.ok('GET', '/_remote/info')).far).toMatchObject({ connected: false });
  });
});
