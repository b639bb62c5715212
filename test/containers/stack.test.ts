// One Compose stack is examined, and then goes through one fault after another, under writes.
import { status } from '@grpc/grpc-js';
import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, it, onTestFailed, onTestFinished } from 'vitest';
import { Action, connect, RefreshPolicy } from '#shared/client/index.js';
import { copiesOf, leaderOf } from '../faults/workload/copies.js';
import { Workload } from '../faults/workload/workload.js';
import { eventually } from '../harness/eventually.js';
import { HttpClient } from '../harness/http-client.js';
import { NODES, SERVICES, Stack } from './stack.js';

let stack;
let http;

beforeAll(async () => {
  stack = await Stack.start();
  http = stack.http;
});
afterAll(() => stack?.down({ removeVolumes: true }));

beforeEach(() => {
  onTestFailed(async () => {
    for (const service of SERVICES) console.log(await stack.logs(service, 20));
  });
});

const nodeNames = async () => (await http.ok('GET', '/_cat/nodes?format=json&h=name&s=name')).map(({ name }) => name);

function grpcClient(options) {
  const client = connect(stack.grpcAddress, options);
  onTestFinished(() => client.close());
  return client;
}

describe('the stack', () => {
  it('forms one cluster, with a role in each container', async () => {
    const { nodes } = await http.ok('GET', '/_nodes');
    const roles = Object.fromEntries(Object.values(nodes).map(({ name, roles }) => [name, roles]));
    expect(roles).toEqual(Object.fromEntries(NODES.map((name) => [name, [name.split('-')[0]]])));
    expect(await leaderOf(http)).toMatch(/^master-/);
    for (const name of NODES) await eventually(async () => expect(await stack.logs(name)).toMatch('connected to NATS'));
  });

  it("passes the image's health check in every role", async () => {
    for (const name of NODES) await eventually(async () => expect(await stack.health(name)).toBe('healthy'), 60_000);
  });

  it('runs nothing as root, and publishes two ports, on loopback', async () => {
    const published = [];
    for (const service of SERVICES) {
      const { Config, NetworkSettings } = await (await stack.container(service)).inspect();
      expect(Config.User).toBe('1000:1000');
      for (const [port, bindings] of Object.entries(NetworkSettings.Ports)) {
        published.push(...(bindings ?? []).map(({ HostIp }) => `${service} ${port} on ${HostIp}`));
      }
    }
    expect(published).toEqual(['coordinator 9300/tcp on 127.0.0.1', 'gateway 9200/tcp on 127.0.0.1']);
  });

  it('serves the same documents by REST and gRPC, through a pipeline', async () => {
    await http.ok('PUT', '/_ingest/pipeline/place', { processors: [{ set: { field: 'in', value: 'Taurus' } }] });
    await http.ok('PUT', '/sisters', { settings: { default_pipeline: 'place' } });
    await http.ok('PUT', '/sisters/_doc/1', { name: 'Alcyone' });
    const client = grpcClient({ authorization: stack.authorization });
    const item = { action: Action.INDEX, index: 'sisters', id: '2', source: Buffer.from('{"name": "Maia"}') };
    await client.documents.bulk({ items: [item], refresh: RefreshPolicy.IMMEDIATE });
    await http.ok('POST', '/sisters/_refresh');

    const expected = ['Alcyone', 'Maia'].map((name) => ({ name, in: 'Taurus' }));
    const { hits } = await http.ok('GET', '/sisters/_search?q=in:taurus');
    expect(hits.hits.map(({ _source }) => _source)).toEqual(expected);
    const streamed = [];
    for await (const page of client.streams.scroll({ indices: { expressions: ['sisters'] } })) {
      streamed.push(...page.hits.map(({ source }) => JSON.parse(source)));
    }
    expect(streamed).toEqual(expected);
  });

  it('wants the password on both ports', async () => {
    expect((await new HttpClient(http.url).request('GET', '/_search')).status).toBe(401);
    await expect(grpcClient().cluster.health({})).rejects.toMatchObject({ code: status.UNAUTHENTICATED });
  });

  it('logs no secret', async () => {
    const logs = (await Promise.all(SERVICES.map((service) => stack.logs(service)))).join('\n');
    for (const secret of Object.values(stack.secrets)) expect(logs).not.toContain(secret);
  });
});

describe('no acknowledged write is lost', () => {
  let workload;

  beforeEach(async () => {
    workload = await Workload.create(http, 'stars', { number_of_shards: 2, number_of_replicas: 1 });
    await workload.advance(5);
  });

  afterEach(async () => {
    await workload.pause();
    await http.ok('DELETE', '/stars');
  });

  /** The coordinator retries, so a client sees nothing of a fault that the cluster outlives. */
  async function expectUnharmed() {
    await stack.formed();
    await workload.advance(5);
    expect(await workload.audit()).toEqual([]);
    expect(workload.failures).toEqual([]);
  }

  async function writeWithout(victim) {
    await eventually(async () => expect(await nodeNames()).not.toContain(victim), 60_000);
    await workload.advance();
  }

  const primaryHolder = async () => (await copiesOf(http, 'stars'))[0].node;

  describe.each([
    { who: 'a primary', choose: primaryHolder },
    { who: 'the leader', choose: () => leaderOf(http) },
  ])('when $who', ({ choose }) => {
    it('is killed', async () => {
      const victim = await choose();
      await stack.kill(victim);
      await writeWithout(victim);
      expect(await choose()).not.toBe(victim);
      await stack.start(victim);
      await expectUnharmed();
    });

    it('is cut off the network, which its health check tells', async () => {
      const victim = await choose();
      await stack.disconnect(victim);
      await writeWithout(victim);
      expect(await choose()).not.toBe(victim);
      await eventually(async () => {
        const health = await stack.exec(victim, 'pleiad', 'health');
        expect(health).toMatchObject({ exitCode: 1, output: expect.stringContaining('has no leader') });
      });
      await stack.reconnect(victim);
      await expectUnharmed();
    });
  });

  it('when NATS is killed, and a node restarts without it', async () => {
    const victim = await primaryHolder();
    await stack.kill('nats');
    await stack.kill(victim);
    await writeWithout(victim);
    await stack.start(victim);
    await expectUnharmed();
    await stack.start('nats');
  });

  it('when every container is killed, and replaced by a new one on its volume', async () => {
    const { cluster_uuid } = await http.ok('GET', '/');
    await Promise.all(SERVICES.map((service) => stack.kill(service)));
    await workload.pause();
    await stack.down({ removeVolumes: false });
    await stack.up();
    expect(await http.ok('GET', '/')).toMatchObject({ cluster_uuid });
    expect(await workload.audit()).toEqual([]);
    await workload.advance(5);
    expect(await workload.audit()).toEqual([]);
  });
});
