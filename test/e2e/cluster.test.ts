import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { awaitSettled, copiesOf, leaderOf } from '../faults/workload/copies.js';
import { createPadded, padding } from '../faults/workload/padding.js';
import { Workload } from '../faults/workload/workload.js';
import { eventually } from '../harness/eventually.js';
import { startNodeProcess } from '../harness/node-process.js';
import { startCluster } from '../harness/process-cluster.js';

const MEMBERS = ['a', 'b', 'c'];
const RACKS = { a: 'left', b: 'left', c: 'right' };
const MB = 1 << 20;

let cluster;
/** Of a node with no shards, which is never stopped. */
let http;

beforeAll(async () => {
  const members = Object.fromEntries(MEMBERS.map((name) => [name, { 'node.attr.rack': RACKS[name] }]));
  cluster = await startCluster({ discovery: 'seed_hosts', nodes: { front: 'gateway,coordinator', ...members } });
  http = cluster.http;
});
afterAll(() => cluster?.dispose());

let workload;
afterEach(async () => {
  for (const node of cluster.nodes) node.thaw();
  await Promise.all(cluster.nodes.filter((node) => node.pid === undefined).map((node) => node.start()));
  await workload?.pause();
  await cluster.formed();
  await ok('DELETE', '/*');
  await setCluster({ '*': null });
});

const ok = (method, path, body?) => http.ok(method, path, body);
const setCluster = (persistent) => ok('PUT', '/_cluster/settings', { persistent });
const setIndex = (settings) => ok('PUT', '/stars/_settings', settings);
const holders = async () => (await copiesOf(http, 'stars')).map(({ node }) => node).sort();
const nodeNames = async () => (await ok('GET', '/_cat/nodes?format=json&h=name&s=name')).map(({ name }) => name);
const followers = async () => {
  const leader = await leaderOf(http);
  return MEMBERS.filter((name) => name !== leader).map((name) => cluster.node(name));
};

async function startWriting(settings) {
  workload = await Workload.create(http, 'stars', settings);
  await workload.advance(5);
}

async function expectUnharmed() {
  await workload.advance(5);
  expect(await workload.audit()).toEqual([]);
  expect(workload.failures).toEqual([]);
}

function expectHolders(names) {
  return eventually(async () => {
    const copies = await copiesOf(http, 'stars');
    expect(copies.map(({ node, state }) => (state === 'STARTED' ? node : state)).sort()).toEqual(names);
  });
}

describe('discovery and election', () => {
  const seeds = () => ({ 'discovery.seed_hosts': cluster.node('a').grpcAddress });

  it('takes in a node that knows any one master, and refuses those of other clusters', async () => {
    const start = async (settings) => {
      const node = await startNodeProcess({ 'node.roles': 'data', ...settings });
      onTestFinished(() => node.dispose());
      return node;
    };
    const founder = await start({ 'node.name': 'founder', 'node.roles': 'master' });
    await founder.stop();
    const [invited, misnamed, stranger] = await Promise.all([
      start({ 'node.name': 'invited', 'discovery.seed_hosts': (await followers())[0].grpcAddress }),
      start({ 'node.name': 'misnamed', 'cluster.name': 'other', ...seeds() }),
      start({ 'node.name': 'stranger', 'node.roles': 'master', 'path.data': founder.dataPath, ...seeds() }),
    ]);

    await eventually(() => expect(misnamed.output).toMatch(/cannot join.*different values of \[cluster\.name\]/));
    await eventually(() => expect(stranger.output).toMatch(/cannot join.*hold data of different clusters/));
    await eventually(async () => expect(await nodeNames()).toEqual([...MEMBERS, 'front', 'invited']));
    await Promise.all([invited, misnamed, stranger].map((node) => node.kill()));
  });

  it('lets two of three masters go once they are excluded from voting, and gives their votes back', async () => {
    const voters = async () => {
      const { metadata, nodes } = await ok('GET', '/_cluster/state/metadata,nodes');
      return metadata.cluster_coordination.last_committed_config.map((id) => nodes[id]?.name).sort();
    };
    await eventually(async () => expect(await voters()).toEqual(MEMBERS));
    const [kept, other] = await followers();
    const leaving = [other.name, await leaderOf(http)];

    await ok('POST', `/_cluster/voting_config_exclusions?node_names=${leaving.join()}`);
    expect(await voters()).toEqual([kept.name]);
    await Promise.all(leaving.map((name) => cluster.node(name).kill()));
    await cluster.formed();
    expect(await leaderOf(http)).toBe(kept.name);
    await ok('PUT', '/stars/_doc/1', {});

    await ok('DELETE', '/_cluster/voting_config_exclusions');
    await Promise.all(leaving.map((name) => cluster.node(name).start()));
    await eventually(async () => expect(await voters()).toEqual(MEMBERS));
  });

  it('without a master, goes on reading and refuses writes clearly', async () => {
    await createPadded(http, 'stars', { number_of_replicas: 2 });
    await ok('PUT', '/stars/_doc/1?refresh', { name: 'Maia' });
    const gone = await followers();
    await Promise.all(gone.map((node) => node.kill()));
    await eventually(async () => {
      expect(await http.request('GET', '/_cluster/health?master_timeout=10ms')).toMatchObject({
        status: 503,
        body: { error: { type: 'master_not_discovered_exception' } },
      });
    });

    for (let copy = 0; copy < MEMBERS.length; copy++) {
      expect((await ok('GET', '/stars/_doc/1'))._source).toEqual({ name: 'Maia' });
      expect((await ok('GET', '/stars/_search')).hits.total.value).toBe(1);
    }
    expect(await http.request('PUT', '/stars/_doc/2?timeout=100ms', {})).toMatchObject({
      status: 503,
      body: { error: { type: 'cluster_block_exception', reason: expect.stringContaining('no master') } },
    });
    expect((await http.request('PUT', '/other?master_timeout=100ms')).status).toBe(503);

    const waiting = ok('PUT', '/stars/_doc/3', {});
    await gone[0].start();
    expect((await waiting).result).toBe('created');
    expect((await http.request('GET', '/stars/_doc/2')).status).toBe(404);
  });
});

describe('replication', () => {
  const recoveryOn = async (name) =>
    (await ok('GET', '/stars/_recovery')).stars.shards.find(({ target }) => target.name === name);

  it('waits for as many active copies as a write or its index asks for', async () => {
    const created = await ok('PUT', '/stars?wait_for_active_shards=3', { settings: { number_of_replicas: 3 } });
    expect(created.shards_acknowledged).toBe(true);
    const write = (id, query) => http.request('PUT', `/stars/_doc/${id}?${query}`, {});
    const timedOut = { status: 503, body: { error: { type: 'unavailable_shards_exception' } } };
    expect((await write(1, 'wait_for_active_shards=3')).body._shards).toEqual({ total: 4, successful: 3, failed: 0 });
    expect(await write(2, 'wait_for_active_shards=all&timeout=100ms')).toMatchObject(timedOut);

    await setIndex({ 'index.write.wait_for_active_shards': 'all' });
    expect(await write(2, 'timeout=100ms')).toMatchObject(timedOut);
    expect((await write(3, 'wait_for_active_shards=1')).status).toBe(201);
    const waiting = write(2, '');
    await setIndex({ number_of_replicas: 2 });
    expect(await waiting).toMatchObject({ status: 201, body: { _version: 1, _shards: { total: 3, successful: 3 } } });
  });

  it('adds and removes replicas under writes', async () => {
    await startWriting({ number_of_replicas: 0 });
    await setIndex({ number_of_replicas: 2 });
    await expectHolders(MEMBERS);
    await expectUnharmed();
    await workload.advance(1);
    await setIndex({ number_of_replicas: 1 });
    expect(await holders()).toHaveLength(2);
    await expectUnharmed();
  });

  it('follows the number of data nodes with auto_expand_replicas', async () => {
    await createPadded(http, 'stars', { auto_expand_replicas: '0-all' });
    await expectHolders(MEMBERS);
    const [leaving] = await followers();
    await leaving.stop();
    await expectHolders(MEMBERS.filter((name) => name !== leaving.name));
    await leaving.start();
    await expectHolders(MEMBERS);
    await setIndex({ auto_expand_replicas: '0-1' });
    expect((await ok('GET', '/stars/_settings')).stars.settings.index.number_of_replicas).toBe('1');
  });

  it('raises the term when it promotes a replica, which goes on with the numbering', async () => {
    await createPadded(http, 'stars', { number_of_replicas: 2 });
    expect(await ok('PUT', '/stars/_doc/1', {})).toMatchObject({ _seq_no: 0, _primary_term: 1 });
    const [{ node }] = await copiesOf(http, 'stars');
    await ok('POST', '/_cluster/reroute', {
      commands: [{ cancel: { index: 'stars', shard: 0, node, allow_primary: true } }],
    });
    expect(await ok('PUT', '/stars/_doc/2', {})).toMatchObject({ _seq_no: 1, _primary_term: 2 });

    const level = { max_seq_no: 1, local_checkpoint: 1, global_checkpoint: 1 };
    await eventually(async () => {
      const [copies] = Object.values((await ok('GET', '/stars/_stats?level=shards')).indices.stars.shards);
      expect(copies.map((copy) => copy.seq_no)).toEqual([level, level, level]);
      const { in_sync_allocations } = (await ok('GET', '/_cluster/state/metadata')).metadata.indices.stars;
      expect(in_sync_allocations[0]).toHaveLength(3);
    });
  });

  it('sends a returning copy just the operations that it missed', async () => {
    await createPadded(http, 'stars', { number_of_replicas: 2 });
    await ok('POST', '/stars/_bulk', padding(MB / 4));
    await ok('POST', '/stars/_flush');
    const [, { node: away }] = await copiesOf(http, 'stars');
    await cluster.node(away).stop();
    for (const id of ['x', 'y', 'z']) await ok('PUT', `/stars/_doc/${id}`, {});
    await cluster.node(away).start();
    await awaitSettled(http, 'stars');

    const recovery = await recoveryOn(away);
    expect(recovery).toMatchObject({ type: 'PEER', stage: 'DONE', translog: { recovered: 3 } });
    expect(recovery.index.size.recovered_in_bytes).toBe(0);
    expect(recovery.index.size.reused_in_bytes).toBeGreaterThan(MB / 4);
    expect((await ok('GET', `/stars/_count?preference=_only_nodes:${away}`)).count).toBe(19);
  });

  it('copies segments where the history is gone, no faster than it may', async () => {
    await createPadded(http, 'stars', { number_of_replicas: 0, 'routing.allocation.include._name': 'a' });
    await ok('POST', '/stars/_bulk', padding(3 * MB));
    await ok('POST', '/stars/_flush');
    await setCluster({ 'indices.recovery.max_bytes_per_sec': '1kb' });
    await setIndex({ number_of_replicas: 1, 'routing.allocation.include._name': 'a,b' });

    // At that rate it would take most of an hour.
    await eventually(async () =>
      expect(await recoveryOn('b')).toMatchObject({ stage: 'INDEX', source: { name: 'a' } }),
    );
    await ok('PUT', '/stars/_doc/meanwhile', {});
    const { size } = (await recoveryOn('b')).index;
    expect(size.total_in_bytes).toBeGreaterThan(3 * MB);
    expect(size.recovered_in_bytes).toBeLessThan(MB);

    await setCluster({ 'indices.recovery.max_bytes_per_sec': null });
    await awaitSettled(http, 'stars');
    expect(await recoveryOn('b')).toMatchObject({
      stage: 'DONE',
      index: { size: { recovered_in_bytes: size.total_in_bytes, reused_in_bytes: 0 } },
      translog: { recovered: 1 },
    });
    expect((await ok('GET', '/stars/_count?preference=_only_nodes:b')).count).toBe(193);
  });

  it('moves a primary and a replica under writes', async () => {
    await startWriting({ number_of_replicas: 1 });
    await ok('POST', '/stars/_flush');
    for (const role of ['p', 'r']) {
      const before = await holders();
      const from = (await copiesOf(http, 'stars')).find(({ prirep }) => prirep === role).node;
      const to = MEMBERS.find((name) => !before.includes(name));
      const move = { index: 'stars', shard: 0, from_node: from, to_node: to };
      await ok('POST', '/_cluster/reroute', { commands: [{ move }] });
      await expectHolders(MEMBERS.filter((name) => name !== from));
      expect((await copiesOf(http, 'stars')).find(({ node }) => node === to).prirep).toBe(role);
      await workload.advance(5);
    }
    await expectUnharmed();
  });
});

describe('allocation filters', () => {
  it('move an index by attribute and name, and drain a node, under writes', async () => {
    await startWriting({ number_of_shards: 2, number_of_replicas: 0, 'routing.allocation.require.rack': 'right' });
    await expectHolders(['c', 'c']);
    await setIndex({ 'routing.allocation.require.rack': null, 'routing.allocation.include.rack': 'le*' });
    await expectHolders(['a', 'b']);
    await setCluster({ 'cluster.routing.allocation.exclude._name': 'a' });
    await expectHolders(['b', 'b']);
    await expectUnharmed();
    expect((await ok('GET', '/_cat/allocation/a?format=json'))[0].shards).toBe('0');
  });
});

describe('reads', () => {
  const DOCS = 30;

  async function fill(settings) {
    await createPadded(http, 'stars', settings);
    const writes = Array.from({ length: DOCS }, (_, n) => [{ index: { _id: String(n) } }, { n }]);
    await ok('POST', '/stars/_bulk?refresh', writes.flat());
  }

  /** The nodes that serve six searches, and those that serve six gets. */
  async function servers(query, client = http) {
    const counts = async () => {
      const { nodes } = await ok('GET', '/_nodes/data:true/stats/indices');
      return new Map(Object.values(nodes).map(({ name, indices }) => [name, indices]));
    };
    const before = await counts();
    for (let i = 0; i < 6; i++) await client.ok('GET', `/stars/_search?${query}`);
    for (let i = 0; i < 6; i++) await client.ok('GET', `/stars/_doc/1?${query}`);
    const after = await counts();
    const risen = (figure) => MEMBERS.filter((name) => figure(after.get(name)) > figure(before.get(name)));
    return { searches: risen(({ search }) => search.query_total), gets: risen(({ get }) => get.total) };
  }

  it('take the copies in turn, unless a preference says otherwise', async () => {
    await fill({ number_of_replicas: 2 });
    const only = (...names) => ({ searches: names, gets: names });
    expect(await servers('')).toEqual(only(...MEMBERS));
    expect(await servers('preference=_only_nodes:rack:left')).toEqual(only('a', 'b'));
    expect(await servers('preference=_prefer_nodes:c')).toEqual(only('c'));
    expect(await servers('preference=_local', cluster.node('b').http)).toEqual(only('b'));
    expect(await servers('preference=_local')).toEqual(only(...MEMBERS));
    const { searches } = await servers('preference=session-7');
    expect(searches).toHaveLength(1);
    expect(await servers('preference=session-7', cluster.node('a').http)).toEqual(only(...searches));
    expect((await http.request('GET', '/stars/_search?preference=_only_nodes:front')).status).toBe(400);
  });

  it('keep to the shards that routing or _shards name', async () => {
    await fill({ number_of_shards: 3 });
    const search = (query) => ok('GET', `/stars/_search?size=${DOCS}&${query}`);
    const parts = await Promise.all(['0', '1,2'].map((shards) => search(`preference=_shards:${shards}`)));
    expect(parts.map(({ _shards }) => _shards.total)).toEqual([1, 2]);
    expect(parts[0].hits.total.value + parts[1].hits.total.value).toBe(DOCS);
    const routed = await search('routing=7');
    expect(routed._shards.total).toBe(1);
    expect(routed.hits.hits.map(({ _id }) => _id)).toContain('7');
  });

  it('turn to another copy when a node dies, and mark what has none as missing', async () => {
    await fill({ number_of_shards: 3, number_of_replicas: 0 });
    await createPadded(http, 'copied', { number_of_replicas: 2 });
    await ok('PUT', '/copied/_doc/1?refresh', {});
    const [victim] = await followers();
    const { shard } = (await copiesOf(http, 'stars')).find(({ node }) => node === victim.name);
    const lost = (await ok('GET', `/stars/_count?preference=_shards:${shard}`)).count;

    // Frozen first, so that the reads are under way when it dies.
    victim.freeze();
    const preference = `preference=_prefer_nodes:${victim.name}`;
    const reads = Promise.all([ok('GET', `/copied/_doc/1?${preference}`), ok('GET', `/copied/_search?${preference}`)]);
    const partial = await ok('GET', '/stars/_search?timeout=500ms');
    await victim.kill();
    expect(await reads).toMatchObject([{ found: true }, { _shards: { failed: 0 }, hits: { total: { value: 1 } } }]);

    const withoutShard = {
      _shards: { total: 3, successful: 2, failed: 1, failures: [{ index: 'stars', shard: Number(shard) }] },
      hits: { total: { value: DOCS - lost } },
    };
    expect(partial._shards).toMatchObject(withoutShard._shards);
    expect(await ok('GET', '/stars/_search')).toMatchObject({ ...withoutShard, timed_out: false });
    expect((await http.request('GET', '/stars/_search?allow_partial_search_results=false')).status).toBe(503);
  });

  it('say when they ran out of time', async () => {
    await fill({ number_of_shards: 2 });
    expect(await ok('GET', '/stars/_search?timeout=1m')).toMatchObject({ timed_out: false });
    expect(await ok('GET', '/stars/_search?timeout=1nanos')).toMatchObject({ timed_out: true });
  });
});
