import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startCluster } from '../harness/process-cluster.js';

let cluster;
const ok = (...request) => cluster.http.ok(...request);
const refusal = async (...request) => (await cluster.http.request(...request)).body.error.reason;
const upTo = (length) => Array.from({ length }, (_, i) => i);
const routingOf = (id) => (id % 3 === 0 ? `route-${id % 7}` : undefined);
const green = (index) => ok('GET', `/_cluster/health/${index}?wait_for_status=green&wait_for_no_relocating_shards`);

beforeAll(async () => {
  cluster = await startCluster({ nodes: { front: 'master,gateway,coordinator', a: 'data', b: 'data' } });
});
afterAll(() => cluster.dispose());

describe('an index that is resized', () => {
  const KEPT = upTo(600).filter((id) => id % 10 > 0);
  const query = { nested: { path: 'parts', query: { range: { 'parts.n': { gte: 0 } } } } };

  async function contentsOf(index, preference) {
    const path = `/${index}/_search?${preference ? `preference=_only_nodes:${preference}` : ''}`;
    const body = { query, size: 1000, sort: 'n', version: true, seq_no_primary_term: true };
    const { hits } = await ok('POST', path, body);
    const docs = KEPT.map((id) => ({ _id: id, routing: routingOf(id) }));
    const found = (await ok('POST', `/${index}/_mget`, { docs })).docs.filter((doc) => doc.found).length;
    return { found, hits: hits.hits.map((hit) => [hit._id, hit._version, hit._seq_no, hit._source]) };
  }

  let expected;
  beforeAll(async () => {
    const settings = { number_of_shards: 4, number_of_replicas: 0, 'routing.allocation.total_shards_per_node': 2 };
    await ok('PUT', '/source', { settings, mappings: { properties: { parts: { type: 'nested' } } } });
    const write = (id) => [{ index: { _id: id, routing: routingOf(id) } }, { n: id, parts: [{ n: 1 }, { n: 2 }] }];
    await ok('POST', '/source/_bulk?refresh', upTo(600).flatMap(write));
    const deletes = upTo(60).map((n) => ({ delete: { _id: n * 10, routing: routingOf(n * 10) } }));
    await ok('POST', '/source/_bulk?refresh', [...KEPT.slice(0, 50).flatMap(write), ...deletes]);
    expected = await contentsOf('source');
    expect([expected.found, expected.hits.length]).toEqual([540, 540]);
  });

  it('must be blocked for writes, and be on one node to shrink', async () => {
    expect(await refusal('POST', '/source/_clone/copy')).toMatch(/must be read-only/);
    await ok('PUT', '/source/_settings', { 'blocks.write': true });
    expect(await refusal('POST', '/source/_shrink/one')).toMatch(/on the same node/);
    expect(await refusal('POST', '/source/_shrink/x', { settings: { number_of_shards: 3 } })).toMatch(/multiple/);
    expect(await refusal('POST', '/source/_split/x', { settings: { number_of_shards: 6 } })).toMatch(/factor/);
    await ok('PUT', '/source/_settings', { number_of_replicas: 1, 'routing.allocation.total_shards_per_node': null });
    await green('source');
  });

  it.each([
    ['shrink', 2],
    ['split', 8],
    ['clone', 4],
  ])('has every document once after a %s, on each copy', async (verb, shards) => {
    await ok('POST', `/source/_${verb}/${verb}`, { settings: { number_of_shards: shards, 'blocks.write': null } });
    await green(verb);
    for (const node of ['a', 'b']) expect(await contentsOf(verb, node)).toEqual(expected);
  });

  it('outlives its source and a kill, and takes writes', async () => {
    await ok('DELETE', '/source');
    for (const index of ['shrink', 'split', 'clone']) {
      expect((await ok('POST', `/${index}/_update/599`, { doc: { seen: index } }))._version).toBe(2);
    }
    await Promise.all(['a', 'b'].map((name) => cluster.node(name).kill()));
    await Promise.all(['a', 'b'].map((name) => cluster.node(name).start()));
    await cluster.formed();
    for (const index of ['shrink', 'split', 'clone']) {
      await eventually(() => green(index));
      await ok('POST', `/${index}/_forcemerge?max_num_segments=1`);
      const { found, hits } = await contentsOf(index);
      expect([found, hits.slice(0, -1), hits.at(-1)[3].seen]).toEqual([540, expected.hits.slice(0, -1), index]);
    }
  });
});

describe('a sorted index', () => {
  const settings = { 'sort.field': 'rank', 'sort.order': 'desc' };
  const mappings = { properties: { rank: { type: 'integer' }, name: { type: 'text' } } };

  it('keeps each segment in order through updates and merges', async () => {
    await ok('PUT', '/sorted', { settings, mappings });
    const write = (pairs) =>
      ok(
        'POST',
        '/sorted/_bulk?refresh',
        pairs.flatMap(([_id, rank]) => [{ index: { _id } }, { rank }]),
      );
    const order = async () => (await ok('GET', '/sorted/_search?sort=_doc')).hits.hits.map(({ _id }) => _id).join('');
    await write(Object.entries({ a: 2, b: 9, c: null, d: 5 }));
    expect(await order()).toBe('bdac');
    await write([
      ['e', 1],
      ['a', 7],
      ['e', 10],
    ]);
    await ok('POST', '/sorted/_forcemerge?max_num_segments=1');
    expect(await order()).toBe('ebadc');
  });

  it('refuses what it cannot sort by', async () => {
    expect(await refusal('PUT', '/x', { settings })).toBe('unknown index sort field:[rank]');
    expect(await refusal('PUT', '/x', { settings: { 'sort.field': 'name' }, mappings })).toMatch(/docvalues not found/);
    expect(await refusal('PUT', '/x', { settings: { 'sort.order': 'desc' }, mappings })).toMatch(/size mismatch/);
    expect(await refusal('PUT', '/sorted/_mapping', { properties: { parts: { type: 'nested' } } })).toMatch(/nested/);
  });
});
