import { afterAll, beforeAll, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { type ProcessCluster, startCluster } from '../harness/process-cluster.js';

const DOCS = 40;
let cluster: ProcessCluster;

beforeAll(async () => {
  cluster = await startCluster({
    discovery: 'seed_hosts',
    nodes: { front: 'master,coordinator,gateway', a: 'data', b: 'data' },
  });
});
afterAll(() => cluster?.dispose());

const ok = (method, path, body?) => cluster.http.ok(method, path, body);
const setCluster = (transient) => ok('PUT', '/_cluster/settings', { transient });
const reroute = (command) => ok('POST', '/_cluster/reroute', { commands: [command] });

async function fill(index, settings) {
  await ok('PUT', `/${index}`, { settings });
  await ok('GET', `/_cluster/health/${index}?wait_for_status=green`);
  await ok('POST', `/${index}/_bulk`, Array.from({ length: DOCS }, (_, n) => [{ index: {} }, { n }]).flat());
}

/** Waits until the index's started copies are on exactly these nodes, and hold this many documents. */
function expectPlaced(index, nodes, docs = DOCS) {
  return eventually(async () => {
    const copies = await ok('GET', `/_cat/shards/${index}?format=json`);
    expect(copies.map(({ node, state }) => (state === 'STARTED' ? node : state)).sort()).toEqual(nodes);
    await ok('POST', `/${index}/_refresh`);
    expect((await ok('GET', `/${index}/_count`)).count).toBe(docs);
  });
}

it('drains a node, and fills it again', async () => {
  await fill('drained', { number_of_shards: 4, number_of_replicas: 0 });
  await setCluster({ 'cluster.routing.allocation.exclude._name': 'a' });
  await expectPlaced('drained', ['b', 'b', 'b', 'b']);
  await setCluster({ 'cluster.routing.allocation.exclude._name': null });
  await expectPlaced('drained', ['a', 'a', 'b', 'b']);
  await ok('DELETE', '/drained');
});

it('blocks writes at the flood stage, and lifts the block itself', async () => {
  await fill('flooded', {});
  const write = async () => (await cluster.http.request('POST', '/flooded/_doc', {})).status;
  await setCluster({ 'cluster.routing.allocation.disk.watermark': { low: '1pb', high: '1pb', flood_stage: '1pb' } });
  await eventually(async () => expect(await write()).toBe(429));
  await setCluster({ 'cluster.routing.allocation.disk.*': null });
  await eventually(async () => expect(await write()).toBe(201));
  await ok('DELETE', '/flooded');
});

it('takes a stale copy only when told to, and then discards what the other copy alone held', async () => {
  await fill('forked', {});
  await cluster.node('b').kill();
  await ok('PUT', '/forked/_doc/only-on-a', {});
  await cluster.node('a').kill();
  await cluster.node('b').start();
  await cluster.formed();
  await eventually(async () => {
    expect(await ok('GET', '/_cluster/allocation/explain')).toMatchObject({
      can_allocate: 'no_valid_shard_copy',
      node_allocation_decisions: [{ node_name: 'b', store: { in_sync: false } }],
    });
  });

  await reroute({ allocate_stale_primary: { index: 'forked', shard: 0, node: 'b', accept_data_loss: true } });
  await ok('PUT', '/forked/_doc/only-on-b', {});
  await cluster.node('a').start();
  await expectPlaced('forked', ['a', 'b'], DOCS + 1);
  const onA = (id) => cluster.http.request('GET', `/forked/_doc/${id}?preference=_only_nodes:a`);
  expect([(await onA('only-on-a')).status, (await onA('only-on-b')).status]).toEqual([404, 200]);
});
