import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { startCluster } from '../harness/process-cluster.js';

const COLOURS = ['red', 'green', 'blue'];
const mappings = {
  properties: {
    colour: { type: 'keyword' },
    text: { type: 'text' },
    at: { type: 'dense_vector', dims: 1, similarity: 'l2_norm' },
  },
};
const only = (colour) => ({ filter: { term: { colour } } });

let cluster;
let http;

const act = (...actions) => http.request('POST', '/_aliases', { actions });
const search = (target, body = {}, params = '') =>
  http.ok('POST', `/${target}/_search${params}`, { size: 20, ...body });
const idsOf = ({ hits }) => hits.hits.map(({ _id }) => Number(_id)).sort((a, b) => a - b);
const find = async (...args) => idsOf(await search(...args));
const failureOf = ({ status, body }) => `${status} ${body.error?.type}`;

async function fill(name, { count = 9, shards = 2, replicas = 0, aliases } = {}) {
  const settings = { number_of_shards: shards, number_of_replicas: replicas };
  await http.ok('PUT', `/${name}?wait_for_active_shards=all`, { settings, mappings, aliases });
  const documentOf = (n) => ({ colour: COLOURS[n % 3], text: `paint ${'tin '.repeat(n)}`, at: [n] });
  const lines = Array.from({ length: count }, (_, n) => [{ index: { _id: n } }, documentOf(n)]).flat();
  await http.ok('POST', `/${name}/_bulk?refresh`, lines);
}

/** Has several clients repeat `request` until `work` is done, and returns their replies. */
async function during(work, request) {
  const replies = [];
  let isDone = false;
  const clients = Array.from({ length: 6 }, async () => {
    while (!isDone) replies.push(await request(replies.length));
  });
  await work(replies).finally(() => (isDone = true));
  await Promise.all(clients);
  return replies;
}

beforeAll(async () => {
  cluster = await startCluster({ nodes: { master: 'master,data', data: 'data', front: 'coordinator,gateway' } });
  ({ http } = cluster);
  await fill('paints', { aliases: { red: only('red'), blue: only('blue'), every: {} } });
});
afterAll(() => cluster?.dispose());

describe('a filtered alias', () => {
  it('shows what any of the searched names lets through', async () => {
    expect(await find('red')).toEqual([0, 3, 6]);
    expect(await find('red,blue')).toEqual([0, 2, 3, 5, 6, 8]);
    expect(await find('red,every')).toHaveLength(9);
    expect(await find('red,paints')).toHaveLength(9);
    expect(await find('re*')).toEqual([0, 3, 6]);
  });

  it('leaves scores as they are', async () => {
    const query = { match: { text: 'tin' } };
    const scored = async (target) => (await search(target, { query })).hits.hits.map((hit) => [hit._id, hit._score]);
    expect(await scored('blue')).toEqual((await scored('paints')).filter(([id]) => id % 3 === 2));
  });

  it('bounds global aggregations, and has its own place in the request cache', async () => {
    const body = { size: 0, query: { match_none: {} }, aggs: { all: { global: {} } } };
    const counts = [];
    for (const target of ['paints', 'red', 'paints', 'red,blue']) {
      counts.push((await search(target, body)).aggregations.all.doc_count);
    }
    expect(counts).toEqual([9, 3, 9, 6]);
  });

  it('gives the nearest of its own documents', async () => {
    expect(await find('blue', { knn: { field: 'at', query_vector: [0], k: 2 } })).toEqual([2, 5]);
  });

  it('holds for a scroll and a point in time, even once it is gone', async () => {
    await act({ add: { index: 'paints', alias: 'green', ...only('green') } });
    const first = await search('green', { size: 2, sort: '_doc' }, '?scroll=1m');
    const { id } = await http.ok('POST', '/green/_pit?keep_alive=1m');
    await http.ok('DELETE', '/paints/_alias/green');
    const second = await http.ok('POST', '/_search/scroll', { scroll_id: first._scroll_id });
    expect([...idsOf(first), ...idsOf(second)].sort()).toEqual([1, 4, 7]);
    expect(idsOf(await http.ok('POST', '/_search', { pit: { id } }))).toEqual([1, 4, 7]);
  });

  it('decides an explanation, and not a get', async () => {
    const matched = async (id) => (await http.ok('POST', `/red/_explain/${id}`, { query: { match_all: {} } })).matched;
    expect([await matched(0), await matched(1)]).toEqual([true, false]);
    expect(await http.ok('GET', '/red/_doc/1')).toMatchObject({ _index: 'paints', found: true });
  });

  it('may look its terms up', async () => {
    const filter = { terms: { colour: { index: 'every', id: '1', path: 'colour' } } };
    await http.ok('PUT', '/paints/_alias/like-one', { filter });
    expect(await find('like-one')).toEqual([1, 4, 7]);
  });

  it('is a name for `_index` queries', async () => {
    expect(await find('paints', { query: { term: { _index: 'every' } } })).toHaveLength(9);
    expect(await find('paints', { query: { term: { _index: 'other' } } })).toEqual([]);
  });
});

describe('a write through an alias', () => {
  it('takes its routing, and keeps its place among writes by other names', async () => {
    await fill('routed', { count: 1, shards: 4, aliases: { mine: { routing: 'me' } } });
    const lines = ['mine', 'routed', 'mine'].flatMap((_index, n) => [
      { index: { _index, _id: 'a', routing: _index === 'routed' ? 'me' : undefined } },
      { n },
    ]);
    const { items } = await http.ok('POST', '/_bulk?refresh', lines);
    expect(items.map(({ index }) => [index._index, index._version])).toEqual([1, 2, 3].map((n) => ['routed', n]));
    expect(await http.ok('GET', '/mine/_doc/a')).toMatchObject({ _routing: 'me', _source: { n: 2 } });
    expect((await search('mine'))._shards.total).toBe(1);
    expect(failureOf(await http.request('PUT', '/mine/_doc/b?routing=you', {}))).toBe('400 illegal_argument_exception');
  });

  it('goes to the write index, which passes on in one step', async () => {
    const writes = (index, is_write_index) => ({ add: { index, alias: 'both', is_write_index } });
    const write = () => http.request('POST', '/both/_doc?require_alias=true', {});
    await Promise.all(['old', 'new'].map((name) => fill(name, { count: 1, shards: 1, aliases: { both: {} } })));
    expect((await write()).body.error.reason).toMatch(/no write index/);
    expect((await http.request('GET', '/both/_doc/0')).body.error.reason).toMatch(/more than one index/);
    await act(writes('old', true));
    expect((await act(writes('new', true))).body.error.reason).toMatch(/more than one write index/);
    expect((await write()).body._index).toBe('old');
    await act(writes('new', true), writes('old', false));
    expect((await write()).body._index).toBe('new');
    expect((await http.request('POST', '/new/_doc?require_alias=true', {})).status).toBe(404);
  });
});

describe('alias actions', () => {
  it.each([
    [{ add: { index: 'absent', alias: 'a' } }, '404 index_not_found_exception'],
    [{ add: { index: 'paints', alias: 'paints' } }, '400 invalid_alias_name_exception'],
    [{ add: { index: 'paints', alias: 'a', filter: { no_such: {} } } }, '400 illegal_argument_exception'],
    [{ remove: { index: 'paints', alias: 'absent', must_exist: true } }, '404 aliases_not_found_exception'],
    [{ remove_index: { index: 'red' } }, '400 illegal_argument_exception'],
  ])('are all undone by %j', async (action, failure) => {
    expect(failureOf(await act({ add: { index: 'paints', alias: 'first' } }, action))).toBe(failure);
    expect((await http.request('HEAD', '/_alias/first')).status).toBe(404);
  });

  it('fail no read by a swap that removes the old index', async () => {
    const generations = [0, 1, 2, 3, 4, 5];
    await Promise.all(generations.map((n) => fill(`v${n}`, { aliases: n === 0 ? { live: {} } : {} })));
    const swaps = async () => {
      for (const n of generations.slice(1)) {
        await search('live');
        const reply = await act({ add: { index: `v${n}`, alias: 'live' } }, { remove_index: { index: `v${n - 1}` } });
        expect(reply.status).toBe(200);
      }
    };
    const read = async (turn) => {
      const { status, body } = await http.request('GET', turn % 4 === 0 ? '/live/_doc/1' : '/live/_search');
      return status === 200 && (body.found ?? idsOf(body).length === 9) ? 'whole' : JSON.stringify(body);
    };
    expect(new Set(await during(swaps, read))).toEqual(new Set(['whole']));
  });
});

describe('date math', () => {
  it('names an index for creation, writes and reads', async () => {
    const given = '<day-{2024-02-28||+1d{yyyy-MM-dd}}>';
    const name = encodeURIComponent(given);
    expect((await http.ok('PUT', `/${name}`)).index).toBe('day-2024-02-29');
    await http.ok('PUT', `/${name}/_doc/1?refresh`, {});
    expect((await http.ok('GET', `/${name}/_doc/1`))._index).toBe('day-2024-02-29');
    expect(await find(name)).toEqual([1]);
    expect((await http.ok('GET', `/${name}/_settings`))['day-2024-02-29'].settings.index.provided_name).toBe(given);
  });
});

describe('closing and blocking', () => {
  /** The number of writes that were acknowledged, of those that raced with the request. */
  async function race(index, method, path, check) {
    const stop = async (replies) => {
      while (replies.length < 12) await http.ok('GET', '/');
      expect(await http.ok(method, `/${index}/${path}`)).toMatchObject({ acknowledged: true });
      await check();
    };
    const replies = await during(stop, () => http.request('POST', `/${index}/_doc`, { text: 'late' }));
    return replies.filter(({ status }) => status === 201).length;
  }

  it('lets no write land after a write block has been answered', async () => {
    await fill('blocked', { count: 1, replicas: 1 });
    let copies;
    const written = await race('blocked', 'PUT', '_block/write', async () => {
      await http.ok('POST', '/blocked/_refresh');
      copies = (await http.ok('GET', '/blocked/_stats'))._all.total.docs.count;
    });
    expect(copies).toBe(2 * (1 + written));
    expect(failureOf(await http.request('POST', '/blocked/_doc', {}))).toBe('403 cluster_block_exception');
  });

  it('flushes every acknowledged write, and refuses requests until the index is opened', async () => {
    await fill('shut', { count: 1, replicas: 1 });
    let translog;
    const written = await race('shut', 'POST', '_close', async () => {
      ({ translog } = (await http.ok('GET', '/shut/_stats?forbid_closed_indices=false'))._all.total);
    });
    expect(translog.uncommitted_operations).toBe(0);
    for (const path of ['_search', '_doc/0', '_refresh', '_stats']) {
      expect(failureOf(await http.request('GET', `/shut/${path}`)), path).toBe('400 index_closed_exception');
    }
    expect(failureOf(await http.request('POST', '/shut/_doc', {}))).toBe('400 index_closed_exception');
    expect(await find('shu*')).toEqual([]);
    expect(await find('shut,red', {}, '?ignore_unavailable=true')).toEqual([0, 3, 6]);
    expect((await http.ok('GET', '/_cluster/state/metadata/shut')).metadata.indices.shut.state).toBe('close');

    await http.ok('POST', '/shu*/_open');
    await http.ok('POST', '/shut/_refresh');
    expect((await http.ok('GET', '/shut/_count')).count).toBe(1 + written);
  });

  it('lets analysis change, as long as the mapping still has its analyzers', async () => {
    const analyzer = (tokenizer) => ({ analysis: { analyzer: { own: { tokenizer } } } });
    const put = (settings) => http.request('PUT', '/tuned/_settings', settings);
    const properties = { text: { type: 'text', analyzer: 'own' } };
    await http.ok('PUT', '/tuned', { settings: analyzer('keyword'), mappings: { properties } });
    expect((await put(analyzer('whitespace'))).body.error.reason).toMatch(/for open indices/);
    await http.ok('POST', '/tuned/_close');
    expect((await put({ number_of_shards: 2 })).body.error.reason).toMatch(/final index setting/);
    expect((await put(analyzer('no_such'))).status).toBe(400);
    expect((await put({ 'analysis.analyzer.own.tokenizer': null })).status).toBe(400);
    expect((await put(analyzer('whitespace'))).status).toBe(200);
    await http.ok('POST', '/tuned/_open');
    await http.ok('PUT', '/tuned/_doc/1?refresh', { text: 'two words' });
    expect(await find('tuned', { query: { match: { text: 'words' } } })).toEqual([1]);
  });
});
