import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startCluster } from '../harness/process-cluster.js';

const COUNT = 120;
const WORDS = ['red', 'sky', 'far', 'cold', 'star', 'dust', 'nova'];
const mappings = { properties: { text: { type: 'text' }, tag: { type: 'keyword' }, n: { type: 'integer' } } };
const documentOf = (n) => ({ n, tag: `t${n % 5}`, text: WORDS.filter((_, bit) => ((n * n + 1) >> bit) & 1).join(' ') });
const everyId = Array.from({ length: COUNT }, (_, n) => String(n));

let cluster;
let http;
/** A client of the other node. */
let other;

async function fill(name, number_of_shards) {
  await http.ok('PUT', `/${name}`, { settings: { number_of_shards, number_of_replicas: 0 }, mappings });
  const lines = everyId.flatMap((_id, n) => [{ index: { _id } }, documentOf(n)]);
  await http.ok('POST', `/${name}/_bulk?refresh`, lines);
}

beforeAll(async () => {
  const settings = { 'thread_pool.search.size': 2 };
  cluster = await startCluster({ nodes: { a: {}, b: 'data,coordinator,gateway' }, discovery: 'seed_hosts', settings });
  [http, other] = cluster.nodes.map((node) => node.http);
  await Promise.all([fill('one', 1), fill('three', 3)]);
});
afterAll(() => cluster?.dispose());

const idsOf = ({ hits }) => hits.hits.map(({ _id }) => _id);
const statsOf = async (index, params = '') => (await http.ok('GET', `/${index}/_stats${params}`))._all.total;

async function rewrite(index) {
  const deletes = everyId.slice(0, 100).map((_id) => ({ delete: { _id } }));
  await http.ok('POST', `/${index}/_bulk?refresh`, [...deletes, { index: {} }, documentOf(500)]);
  await http.ok('POST', `/${index}/_forcemerge?max_num_segments=1`);
}

async function drain(first) {
  const ids = [];
  for (let page = first, turn = 0; page.hits.hits.length > 0; turn++) {
    ids.push(...idsOf(page));
    page = await [other, http][turn % 2].ok('POST', '/_search/scroll', { scroll_id: first._scroll_id, scroll: '1m' });
    expect(page.hits.total).toEqual(first.hits.total);
  }
  await other.ok('DELETE', '/_search/scroll', { scroll_id: first._scroll_id });
  return ids;
}

describe('a scroll', () => {
  it.each([
    ['three', { query: { match: { text: 'red sky far' } } }],
    ['three', { sort: [{ tag: 'desc' }] }],
    ['one', { sort: '_doc' }],
  ])('of %s by %j gives the hits of one search, on any node', async (index, body) => {
    const whole = await http.ok('POST', `/${index}/_search`, { ...body, size: COUNT });
    expect(await drain(await http.ok('POST', `/${index}/_search?scroll=1m`, { ...body, size: 17 }))).toEqual(
      idsOf(whole),
    );
    expect((await statsOf(index)).search).toMatchObject({ scroll_current: 0 });
  });

  it('keeps its snapshot through deletes and merges', async () => {
    await fill('scrolled', 2);
    const first = await http.ok('POST', '/scrolled/_search?scroll=1m', { sort: 'n', size: 50 });
    await rewrite('scrolled');
    expect(await drain(first)).toEqual(everyId);
  });

  it.each([2, 7])('is covered by its %d slices', async (max) => {
    const slices = Array.from({ length: max }, async (_, id) =>
      drain(await http.ok('POST', '/three/_search?scroll=1m', { slice: { id, max }, size: 40 })),
    );
    expect((await Promise.all(slices)).flat().sort()).toEqual(everyId.toSorted());
  });

  it('expires, and is bounded in number', async () => {
    const { _scroll_id: scroll_id } = await http.ok('POST', '/three/_search?scroll=50ms');
    await eventually(async () => expect((await statsOf('three')).search.open_contexts).toBe(0));
    const { status, body } = await other.request('POST', '/_search/scroll', { scroll_id });
    expect([status, body.error.root_cause[0].type]).toEqual([404, 'search_context_missing_exception']);

    await http.ok('PUT', '/_cluster/settings', { transient: { 'search.max_open_scroll_context': 1 } });
    await http.ok('POST', '/one/_search?scroll=1m');
    expect((await http.request('POST', '/one/_search?scroll=1m')).status).toBe(429);
    expect(await other.ok('DELETE', '/_search/scroll/_all')).toEqual({ succeeded: true, num_freed: 1 });
    await http.ok('PUT', '/_cluster/settings', { transient: { 'search.max_open_scroll_context': null } });
  });

  it.each(['nonsense', 'CAE_', '%00'])('refuses the id %s', async (id) => {
    expect((await http.request('GET', `/_search/scroll/${id}`)).body.error.reason).toBe('Cannot parse scroll id');
  });
});

describe('a point in time', () => {
  it('is paged through ties on any node, while its index changes', async () => {
    await fill('held', 3);
    const { id } = await http.ok('POST', '/held/_pit?keep_alive=1m');
    await rewrite('held');
    const ids = [];
    for (let search_after, turn = 0; turn < 5; turn++) {
      const body = { pit: { id, keep_alive: '1m' }, sort: 'tag', size: 25, search_after };
      const page = await [other, http][turn % 2].ok('POST', '/_search', body);
      expect(page.pit_id).toBe(id);
      ids.push(...idsOf(page));
      search_after = page.hits.hits.at(-1).sort;
    }
    expect(ids.sort()).toEqual(everyId.toSorted());
    expect(await other.ok('DELETE', '/_pit', { id })).toEqual({ succeeded: true, num_freed: 3 });
    expect((await http.request('POST', '/_search', { pit: { id } })).status).toBe(404);
  });

  it('outlasts the move of its shard', async () => {
    await fill('moved', 1);
    const { id } = await http.ok('POST', '/moved/_pit?keep_alive=1m');
    const homes = async () => (await http.ok('GET', '/_cat/shards/moved?format=json')).map(({ node }) => node);
    const [home] = await homes();
    await http.ok('PUT', '/moved/_settings', { 'routing.allocation.exclude._name': home });
    await eventually(async () => expect(await homes()).toEqual([home === 'a' ? 'b' : 'a']));
    expect(idsOf(await other.ok('POST', '/_search', { pit: { id }, sort: 'n', size: COUNT }))).toEqual(everyId);
    await http.ok('DELETE', '/_pit', { id });
  });

  it('ends with its index', async () => {
    await http.ok('PUT', '/doomed');
    const { pit_id: id } = await http.ok('POST', '/doomed/_search/point_in_time?keep_alive=1m');
    await http.ok('DELETE', '/doomed');
    expect((await http.request('DELETE', '/_pit', { id })).body.num_freed).toBe(0);
  });
});

describe('a search of several shards', () => {
  const scoresOf = async (path, body) => {
    const { hits } = await http.ok('POST', path, { ...body, size: COUNT });
    return Object.fromEntries(hits.hits.map(({ _id, _score }) => [_id, _score]));
  };

  it('has the scores of one under dfs_query_then_fetch', async () => {
    const should = [{ match: { text: 'nova dust' } }, { match_phrase: { text: 'red sky' } }, { term: { tag: 't1' } }];
    const body = { query: { bool: { should } } };
    const expected = await scoresOf('/one/_search', body);
    expect(await scoresOf('/three/_search', body)).not.toEqual(expected);
    expect(await scoresOf('/three/_search?search_type=dfs_query_then_fetch', body)).toEqual(expected);
  });

  it('boosts by the first entry that matches an index', async () => {
    const indices_boost = [{ 'th*': 3 }, { '*e': 2 }];
    const { hits } = await http.ok('POST', '/one,three/_search', { query: { ids: { values: ['1'] } }, indices_boost });
    expect(hits.hits.map(({ _index, _score }) => `${_index} ${_score}`)).toEqual(['three 3', 'one 2']);
  });

  it('collapses, and finds inner hits in every shard', async () => {
    const collapse = { field: 'tag', inner_hits: { name: 'low', size: 2, sort: 'n' } };
    const { hits } = await http.ok('POST', '/three/_search', { collapse, sort: { n: 'desc' }, from: 1, size: 2 });
    const groups = hits.hits.map(({ _id, fields, inner_hits: { low } }) => [
      _id,
      fields.tag,
      low.hits.total.value,
      idsOf(low),
    ]);
    expect(groups).toEqual([
      ['118', ['t3'], 24, ['3', '8']],
      ['117', ['t2'], 24, ['2', '7']],
    ]);
  });

  it('skips those that cannot match, if asked to look first', async () => {
    const reply = await http.ok('POST', '/three/_search?pre_filter_shard_size=1', {
      query: { ids: { values: ['9'] } },
    });
    expect([reply._shards, idsOf(reply)]).toEqual([{ total: 3, successful: 3, skipped: 2, failed: 0 }, ['9']]);
  });
});

it('answers each search of an _msearch in its place, failed or not', async () => {
  const lines = [
    '',
    '{"size":1,"sort":"n"}',
    '{"index":"absent"}',
    '{}',
    '{"index":["one","three"]}',
    '{"size":0}',
    '',
  ];
  const { responses } = await http.ok('POST', '/one/_msearch', lines.join('\r\n'));
  expect(responses).toMatchObject([
    { status: 200, hits: { hits: [{ _source: { n: 0 } }] } },
    { status: 404, error: { type: 'index_not_found_exception' } },
    { status: 200, hits: { total: { value: 2 * COUNT } } },
  ]);
  const { body } = await http.request('POST', '/_msearch', [{ indx: 'one' }, {}]);
  expect(body.error.reason).toBe('key [indx] is not supported in the metadata section');
});

it('caches counts until the shard changes, and counts groups and flushes', async () => {
  await fill('cached', 1);
  const total = async (params = '', body = {}) =>
    (await http.ok('POST', `/cached/_search?size=0&stats=mine${params}`, body)).hits.total.value;
  const cache = async () => (await statsOf('cached')).request_cache;
  expect([await total(), await total(), await total('&request_cache=false')]).toEqual([COUNT, COUNT, COUNT]);
  await total('', { query: { range: { day: { gt: 'now-1d' } } } });
  expect(await cache()).toMatchObject({ hit_count: 1, miss_count: 1 });

  await http.ok('DELETE', '/cached/_doc/0?refresh');
  expect(await total()).toBe(COUNT - 1);
  expect((await cache()).memory_size_in_bytes).toBeGreaterThan(0);
  await other.ok('POST', '/cached/_cache/clear');
  expect(await cache()).toEqual({ hit_count: 1, miss_count: 2, evictions: 0, memory_size_in_bytes: 0 });

  for (let i = 0; i < 2; i++) await http.ok('POST', '/cached/_flush');
  expect(await statsOf('cached', '?groups=m*')).toMatchObject({
    search: { groups: { mine: { query_total: 5 } } },
    flush: { total: 2 },
  });
});

it('drops fielddata on request, and loads it again', async () => {
  await fill('loaded', 1);
  await http.ok('PUT', '/loaded/_mapping', { properties: { text: { type: 'text', fielddata: true } } });
  const sorted = async () => idsOf(await http.ok('POST', '/loaded/_search', { sort: 'text' }));
  const loadedBytes = async () => (await statsOf('loaded')).fielddata.memory_size_in_bytes;
  const before = await sorted();
  await other.ok('POST', '/loaded/_cache/clear?fielddata=true');
  expect(await loadedBytes()).toBe(0);
  expect(await sorted()).toEqual(before);
  expect(await loadedBytes()).toBeGreaterThan(0);
});

describe('a runaway search', () => {
  // Each clause walks every term of the field, which makes minutes of work.
  const should = Array.from({ length: 1000 }, (_, i) => ({ wildcard: { word: `*${i}*z*` } }));
  const runaway = { query: { bool: { should } } };
  const running = async () => (await statsOf('long')).search.query_current;

  beforeAll(async () => {
    await http.ok('PUT', '/long', {
      settings: { number_of_replicas: 0 },
      mappings: { properties: { word: { type: 'keyword' } } },
    });
    const words = (doc) => Array.from({ length: 1000 }, (_, i) => `${doc * 1000 + i}`.repeat(4));
    await http.ok(
      'POST',
      '/long/_bulk?refresh',
      everyId.flatMap((_, doc) => [{ index: {} }, { word: words(doc) }]),
    );
  });

  it('meets its timeout', async () => {
    expect(await http.ok('POST', '/long/_search?timeout=100ms', runaway)).toMatchObject({ timed_out: true });
    expect(await running()).toBe(0);
  });

  it('holds up no other search, and ends when its client leaves, on whichever node', async () => {
    for (const { url } of [http, other]) {
      const client = new AbortController();
      const headers = { 'content-type': 'application/json' };
      const sent = fetch(`${url}/long/_search`, {
        method: 'POST',
        headers,
        body: JSON.stringify(runaway),
        signal: client.signal,
      });
      await eventually(async () => expect(await running()).toBe(1));
      expect((await http.ok('POST', '/long/_search?_source=false')).hits.total.value).toBe(COUNT);
      expect(await running()).toBe(1);
      const finished = (await statsOf('long')).search.query_total;
      client.abort();
      await expect(sent).rejects.toThrow();
      await eventually(async () => expect(await running()).toBe(0));
      expect((await statsOf('long')).search.query_total).toBe(finished);
    }
  });
});
