// One cluster goes through one fault after another, under writes.
import { afterAll, afterEach, beforeAll, describe, expect, it, onTestFailed } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startCluster } from '../harness/process-cluster.js';
import { damageSegmentAt } from './disks/files.js';
import { awaitSettled, copiesOf, leaderOf, readCopies } from './workload/copies.js';
import { createPadded, padding } from './workload/padding.js';
import { AUDITABLE, Workload } from './workload/workload.js';

const MEMBERS = ['a', 'b', 'c'];
/** Every node has a copy of two shards. */
const LAYOUT = { number_of_shards: 3, number_of_replicas: 1 };

let cluster;
let http;
let workload;

beforeAll(async () => {
  const members = Object.fromEntries(MEMBERS.map((name) => [name, 'master,data']));
  cluster = await startCluster({ nodes: { gateway: 'gateway,coordinator', ...members } });
  http = cluster.http;
});
afterAll(() => cluster?.dispose());

afterEach(async () => {
  for (const server of [cluster.nats, ...cluster.nodes]) {
    server.thaw();
    if (server.pid === undefined) await server.start();
  }
  await workload.pause();
  await cluster.formed();
  await http.ok('DELETE', '/*');
});

async function startWriting() {
  onTestFailed(() => console.log(cluster.warnings().slice(-20).join('\n')));
  workload = await Workload.create(http, 'stars', LAYOUT);
  await workload.advance();
}

/** The coordinator retries, so a client sees nothing of a fault that the cluster outlives. */
async function expectUnharmed() {
  await workload.advance();
  expect(await workload.audit()).toEqual([]);
  expect(workload.failures).toEqual([]);
}

/** A node that holds a primary. If it is to be the leader and has none, its replica takes over from one. */
async function primaryHolder({ leads }) {
  const leader = await leaderOf(http);
  const copies = await copiesOf(http, 'stars');
  const holder = copies.find(({ prirep, node }) => prirep === 'p' && (node === leader) === leads);
  if (holder !== undefined) return cluster.node(holder.node);
  const { shard } = copies.find(({ node }) => node === leader);
  const { node } = copies.find((copy) => copy.shard === shard && copy.prirep === 'p');
  const cancel = { index: 'stars', shard: Number(shard), node, allow_primary: true };
  await http.ok('POST', '/_cluster/reroute', { commands: [{ cancel }] });
  await awaitSettled(http, 'stars');
  return primaryHolder({ leads });
}

const awaitDropped = (victim) =>
  eventually(async () =>
    expect(await http.ok('GET', '/_cat/nodes?h=name')).not.toMatch(RegExp(`^${victim.name} *$`, 'm')),
  );

describe.each([
  { who: 'a primary', leads: false },
  { who: 'the leader', leads: true },
])('$who', ({ leads }) => {
  it('is killed, and comes back', async () => {
    await startWriting();
    const victim = await primaryHolder({ leads });
    await victim.kill();
    await workload.advance();
    expect(await leaderOf(http)).not.toBe(victim.name);
    await victim.start();
    await cluster.formed();
    await expectUnharmed();
  });

  it('freezes, and wakes up deposed with writes in its hands', async () => {
    await startWriting();
    const victim = await primaryHolder({ leads });
    victim.freeze();
    await workload.advance();
    await awaitDropped(victim);
    victim.thaw();
    await cluster.formed();
    await expectUnharmed();
  });
});

it('serves and fails over without NATS, and a node finds its way back once that returns', async () => {
  await startWriting();
  await cluster.nats.kill();
  expect((await http.ok('PUT', '/made-without-nats')).acknowledged).toBe(true);
  await workload.advance();
  const victim = await primaryHolder({ leads: true });
  await victim.kill();
  await workload.advance();
  expect(await leaderOf(http)).not.toBe(victim.name);

  await victim.start();
  await cluster.nats.start();
  await cluster.formed();
  await expectUnharmed();
});

it('survives kill -9 of everything, and is the same cluster of the same nodes', async () => {
  const identities = async () => ({
    uuid: (await http.ok('GET', '/')).cluster_uuid,
    nodes: await http.ok('GET', '/_cat/nodes?h=name,id&full_id=true&s=name'),
  });
  await startWriting();
  const before = await identities();
  const everything = [cluster.nats, ...cluster.nodes];
  await Promise.all(everything.map((server) => server.kill()));
  await workload.pause();
  await Promise.all(everything.map((server) => server.start()));
  await cluster.formed();

  expect(await workload.audit()).toEqual([]);
  expect(await identities()).toEqual(before);
  await workload.advance();
  expect(await workload.audit()).toEqual([]);
});

it('is restarted node by node without failing a write', async () => {
  await startWriting();
  for (const name of MEMBERS) {
    expect(await cluster.node(name).stop()).toBe(0);
    await workload.advance(5);
    await cluster.node(name).start();
    await cluster.formed();
    await awaitSettled(http, 'stars');
  }
  await expectUnharmed();
});

it.each(['p', 'r'])(
  'rebuilds a corrupted segment from the other copy (%s), while other shards write',
  async (prirep) => {
    await startWriting();
    await createPadded(http, 'rotten', AUDITABLE);
    const writes = padding(1 << 20);
    await http.ok('POST', '/rotten/_bulk', writes);
    await http.ok('POST', '/rotten/_flush');
    const { node } = (await copiesOf(http, 'rotten')).find((copy) => copy.prirep === prirep);
    await damageSegmentAt(cluster.node(node), writes[41].padding.slice(100, 124));

    // The reader never knows, as its request is tried again on the other copy.
    expect((await http.ok('GET', `/rotten/_doc/20?preference=_prefer_nodes:${node}`))._source).toEqual(writes[41]);
    await eventually(async () => {
      const { shards } = (await http.ok('GET', '/rotten/_recovery')).rotten;
      const rebuilt = shards.find(({ primary }) => !primary);
      expect(rebuilt).toMatchObject({ type: 'PEER', stage: 'DONE' });
      expect(rebuilt.index.size.recovered_in_bytes).toBeGreaterThan(1 << 20);
    });
    expect(cluster.node(node).output).toMatch(/\[rotten\]\[0\] has failed.*damaged/);
    const copies = await readCopies(http, 'rotten');
    expect(copies).toHaveLength(2);
    for (const hits of copies) {
      const inOrder = hits
        .toSorted((a, b) => a._id - b._id)
        .flatMap(({ _id, _source }) => [{ index: { _id } }, _source]);
      expect(inOrder).toEqual(writes);
    }
    await expectUnharmed();
  },
);
