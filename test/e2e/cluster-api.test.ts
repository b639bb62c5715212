import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { eventually } from '../harness/eventually.js';
import { startCluster } from '../harness/process-cluster.js';

// The gateway holds no other role, so every figure here has crossed a socket.
const NODES = {
  atlas: 'master,coordinator',
  maia: { 'node.roles': 'data', 'node.attr.rack': 'r1' },
  merope: { 'node.roles': 'data', 'node.attr.rack': 'r2' },
  gate: 'gateway',
};

let cluster;
let http;

beforeAll(async () => {
  cluster = await startCluster({ nodes: NODES, discovery: 'seed_hosts', settings: { 'cluster.name': 'taurus' } });
  http = cluster.http;
});
afterEach(async () => {
  await http.ok('PUT', '/_cluster/settings', { persistent: { '*': null }, transient: { '*': null } });
  await http.ok('DELETE', '/*?expand_wildcards=all');
});
afterAll(() => cluster?.dispose());

const cat = (path) => http.ok('GET', `/_cat/${path}${path.includes('?') ? '&' : '?'}format=json`);
const settle = () => http.ok('GET', '/_cluster/health?wait_for_status=green&wait_for_no_relocating_shards');

function create(name, shards, replicas, settings = {}) {
  return http.ok('PUT', `/${name}`, {
    settings: { number_of_shards: shards, number_of_replicas: replicas, ...settings },
  });
}

/** Two shards with a replica each, so that each data node holds all three documents. */
async function createBooks() {
  await create('books', 2, 1);
  await settle();
  const lines = ['a', 'b', 'c'].flatMap((id) => [{ index: { _id: id } }, { title: id }]);
  await http.ok('POST', '/books/_bulk?refresh=true', lines);
}

async function refusal(method, path, body?) {
  const reply = await http.request(method, path, body);
  return `${reply.status} ${reply.body.error?.reason}`;
}

describe('health', () => {
  it('is as bad as its worst index', async () => {
    await create('whole', 1, 1);
    await create('short', 1, 2);
    const waiting = 'wait_for_active_shards=4&wait_for_no_initializing_shards&wait_for_events=languid';
    expect(await http.ok('GET', `/_cluster/health?level=shards&${waiting}`)).toMatchObject({
      cluster_name: 'taurus',
      status: 'yellow',
      number_of_nodes: 4,
      number_of_data_nodes: 2,
      unassigned_shards: 1,
      active_shards_percent_as_number: 80,
      indices: {
        whole: { status: 'green', number_of_replicas: 1 },
        short: { status: 'yellow', shards: { 0: { primary_active: true, active_shards: 2, unassigned_shards: 1 } } },
      },
    });

    await http.ok('PUT', '/nowhere?wait_for_active_shards=0', {
      settings: { 'routing.allocation.require.rack': 'r9' },
    });
    await eventually(async () => expect((await http.ok('GET', '/_cluster/health')).status).toBe('red'));
  });

  it('waits for an index that does not exist yet', async () => {
    const missing = await http.request('GET', '/_cluster/health/later?timeout=10ms');
    expect(missing).toMatchObject({ status: 408, body: { status: 'red', timed_out: true } });
    const waiting = http.ok('GET', '/_cluster/health/later?wait_for_status=green&timeout=-1');
    await create('later', 1, 1);
    expect(await waiting).toMatchObject({ status: 'green', timed_out: false, active_shards: 2 });
  });

  it.each([
    ['4', 200],
    ['>=4', 200],
    ['>4', 408],
    ['le(4)', 200],
    ['lt(4)', 408],
    ['some', 400],
  ])('answers wait_for_nodes=%s with %i', async (count, status) => {
    const path = `/_cluster/health?timeout=10ms&wait_for_nodes=${encodeURIComponent(count)}`;
    expect((await http.request('GET', path)).status).toBe(status);
  });
});

describe('the cluster', () => {
  it('shows its state, cut down to some parts and indices', async () => {
    await createBooks();
    await create('films', 1, 0, { 'blocks.write': true });
    const whole = await http.ok('GET', '/_cluster/state');
    expect(whole.nodes[whole.master_node].name).toBe('atlas');
    expect(Object.keys(whole.blocks.indices)).toEqual(['films']);
    expect(Object.values(whole.routing_nodes.nodes).flat()).toHaveLength(5);

    const part = await http.ok('GET', '/_cluster/state/metadata,routing_table/b*');
    expect(Object.keys(part)).toEqual(['cluster_name', 'cluster_uuid', 'metadata', 'routing_table']);
    expect(Object.keys(part.metadata.indices)).toEqual(['books']);
    const copies = part.routing_table.indices.books.shards[0].map((copy) => copy.allocation_id.id);
    expect(part.metadata.indices.books.in_sync_allocations[0].toSorted()).toEqual(copies.toSorted());
  });

  it('keeps two layers of settings, and takes all of a change or none', async () => {
    const key = 'cluster.routing.allocation.enable';
    const change = { persistent: { [key]: 'primaries' }, transient: { [key]: 'none' } };
    expect(await http.ok('PUT', '/_cluster/settings?flat_settings', change)).toEqual({ acknowledged: true, ...change });
    const halfBad = { persistent: { [key]: 'all' }, transient: { colour: 'red' } };
    expect(await refusal('PUT', '/_cluster/settings', halfBad)).toMatch(/^400.*colour/);

    const { defaults, ...layers } = await http.ok('GET', '/_cluster/settings?flat_settings&include_defaults');
    expect(layers).toEqual(change);
    expect(defaults).toMatchObject({ 'node.name': 'gate', 'cluster.routing.rebalance.enable': 'all' });
    expect(defaults[key]).toBeUndefined();
  });

  it('sums up its indices and nodes', async () => {
    await createBooks();
    expect(await http.ok('GET', '/_cluster/stats')).toMatchObject({
      status: 'green',
      indices: { count: 1, docs: { count: 3 }, shards: { total: 4, primaries: 2, replication: 1 } },
      nodes: { count: { total: 4, data: 2, master: 1, coordinating_only: 1 }, discovery_types: { seed_hosts: 4 } },
    });
    await eventually(async () => expect(await http.ok('GET', '/_cluster/pending_tasks')).toEqual({ tasks: [] }));
  });

  it('adds and clears voting exclusions', async () => {
    const exclusions = async () =>
      (await http.ok('GET', '/_cluster/state/metadata')).metadata.cluster_coordination.voting_config_exclusions;
    await http.ok('POST', '/_cluster/voting_config_exclusions?node_names=electra');
    expect(await exclusions()).toEqual([{ node_id: '_absent_', node_name: 'electra' }]);
    await http.ok('DELETE', '/_cluster/voting_config_exclusions');
    expect(await exclusions()).toEqual([]);
    expect(await refusal('POST', '/_cluster/voting_config_exclusions')).toMatch(/^400/);
  });
});

describe('placement', () => {
  it('moves a shard on command, and only shows the move in a dry run', async () => {
    await create('books', 1, 0);
    await http.ok('PUT', '/books/_doc/a?refresh=true', { title: 'Emma' });
    const [{ node: from }] = await cat('shards');
    const to = from === 'maia' ? 'merope' : 'maia';
    const commands = [{ move: { index: 'books', shard: 0, from_node: from, to_node: to } }];

    const rehearsed = await http.ok('POST', '/_cluster/reroute?dry_run&explain', { commands });
    expect(rehearsed.explanations).toMatchObject([{ command: 'move', parameters: commands[0].move }]);
    expect(rehearsed.state.routing_table.indices.books.shards[0]).toMatchObject([{ state: 'RELOCATING' }]);
    expect(await cat('shards')).toMatchObject([{ node: from, state: 'STARTED' }]);

    expect(await http.ok('POST', '/_cluster/reroute?metric=none', { commands })).toEqual({ acknowledged: true });
    await settle();
    expect(await cat('shards')).toMatchObject([{ node: to, state: 'STARTED', docs: '1' }]);
    expect(await cat('recovery')).toMatchObject([{ type: 'peer', stage: 'done', source_node: from, target_node: to }]);
  });

  it('explains a command for a shard that does not exist, or else refuses it', async () => {
    await create('books', 1, 0);
    const body = { commands: [{ cancel: { index: 'books', shard: 9, node: 'maia' } }] };
    const { explanations } = await http.ok('POST', '/_cluster/reroute?explain', body);
    expect(explanations).toMatchObject([{ decisions: [{ decider: 'cancel_allocation_command', decision: 'NO' }] }]);
    expect(await refusal('POST', '/_cluster/reroute', body)).toBe('404 no such shard [books][9]');
  });

  it('refuses a malformed command', async () => {
    const send = (command) => refusal('POST', '/_cluster/reroute', { commands: [command] });
    expect(await send({ fling: {} })).toMatch(/^400.*fling/);
    expect(await send({ cancel: { index: 'books', shard: 2 ** 40, node: 'maia' } })).toMatch(/^400.*out of range/);
    expect(await send({ move: { index: 'books', shard: 0, from_node: 'maia' } })).toMatch(/^400.*to_node/);
    expect(await send({ cancel: { index: 'books', shard: 0, node: 'maia', force: true } })).toMatch(/^400.*force/);
  });

  it('explains why a copy is unassigned', async () => {
    await create('books', 1, 2);
    await http.ok('GET', '/_cluster/health?wait_for_active_shards=2');
    const explained = await http.ok('GET', '/_cluster/allocation/explain');
    expect(explained).toMatchObject({
      index: 'books',
      primary: false,
      current_state: 'unassigned',
      can_allocate: 'no',
    });
    expect(explained.node_allocation_decisions.map(({ deciders }) => deciders[0].decider)).toEqual([
      'same_shard',
      'same_shard',
    ]);
  });

  it('lists the copies on disk, and those that a search would read', async () => {
    await createBooks();
    expect(await http.ok('GET', '/_shard_stores')).toEqual({ indices: {} });
    const { indices } = await http.ok('GET', '/_shard_stores?status=all');
    expect(indices.books.shards[1].stores).toMatchObject([{ allocation: 'primary' }, { allocation: 'replica' }]);

    expect((await http.ok('GET', '/books/_search_shards')).shards.flat()).toHaveLength(4);
    const narrowed = await http.ok('GET', '/books/_search_shards?routing=a&preference=_only_nodes:rack:r2');
    expect(narrowed.shards.flat()).toHaveLength(1);
    expect(Object.values(narrowed.nodes)).toMatchObject([{ name: 'merope' }]);
  });
});

describe('nodes', () => {
  const reports = async (path) => Object.values((await http.ok('GET', path)).nodes);

  it.each([
    ['_local', ['gate']],
    ['_master', ['atlas']],
    ['data:true', ['maia', 'merope']],
    ['rack:r1,at*', ['atlas', 'maia']],
    ['nobody', []],
  ])('are selected by %s', async (selector, names) => {
    expect((await reports(`/_nodes/${selector}`)).map(({ name }) => name).sort()).toEqual(names);
  });

  it('report their own process and address', async () => {
    for (const { name, process, transport, http: rest } of await reports('/_nodes/process,transport,http')) {
      const node = cluster.node(name);
      expect([process.id, transport.publish_address]).toEqual([node.pid, node.grpcAddress]);
      expect(rest?.publish_address).toBe(name === 'gate' ? new URL(node.url).host : undefined);
    }
  });

  it('report what they hold and have received', async () => {
    await createBooks();
    const [maia] = await reports('/_nodes/maia/stats?level=indices');
    expect(maia.indices).toMatchObject({ docs: { count: 3 }, indices: { books: { docs: { count: 3 } } } });
    expect(maia.transport.rx_size_in_bytes).toBeGreaterThan(0);
    expect(maia.fs.data[0].path).toBe(cluster.node('maia').dataPath);
  });

  it('refuse by name what they do not measure', async () => {
    expect(await refusal('GET', '/_nodes/stats/breaker')).toMatch(/^400.*\[breaker\]/);
    expect(await refusal('GET', '/_nodes/hot_threads')).toMatch(/^400.*\[hot_threads\]/);
    expect(await refusal('GET', '/_cat/nodes?h=name,script.compilations')).toMatch(/^400.*\[script.compilations\]/);
  });

  it('are listed as failed if they do not answer', async () => {
    cluster.node('merope').freeze();
    const { _nodes } = await http
      .ok('GET', '/_nodes/merope/stats?timeout=200ms')
      .finally(() => cluster.node('merope').thaw());
    expect(_nodes).toMatchObject({ total: 1, failed: 1, failures: [{ type: 'failed_node_exception' }] });
    await cluster.formed();
  });
});

describe('_cat', () => {
  it('prints the columns asked for, aligned and sorted', async () => {
    await createBooks();
    await create('encyclopedias', 1, 0);
    expect((await http.ok('GET', '/_cat/indices?v&h=index,pri,dc&s=dc')).split('\n')).toEqual([
      'index         pri dc',
      'encyclopedias   1  0',
      'books           2  3',
      '',
    ]);
  });

  it('agrees with _stats, in the unit asked for', async () => {
    await createBooks();
    const { total, primaries } = (await http.ok('GET', '/_stats/store'))._all;
    expect(await cat('indices?bytes=b')).toMatchObject([
      { 'store.size': `${total.store.size_in_bytes}`, 'pri.store.size': `${primaries.store.size_in_bytes}` },
    ]);
    expect(await cat('count/books')).toMatchObject([{ count: '3' }]);
    expect(await cat('allocation?s=node')).toMatchObject([
      { node: 'maia', shards: '2' },
      { node: 'merope', shards: '2' },
    ]);
  });

  it('shows roles, attributes and the leader', async () => {
    expect(await http.ok('GET', '/_cat/nodes?h=name,role,master&s=name')).toBe(
      'atlas  m *\ngate   - -\nmaia   d -\nmerope d -\n',
    );
    expect(await http.ok('GET', '/_cat/nodeattrs?h=node,value&s=value:desc')).toBe('merope r2\nmaia   r1\n');
    expect(await cat('master')).toMatchObject([{ node: 'atlas' }]);
  });

  it('fills every column of every table that it lists', async () => {
    await createBooks();
    const paths = (await http.ok('GET', '/_cat')).split('\n').filter((line) => /^\/[\w/]+$/.test(line));
    expect(paths).toContain('/_cat/shards');
    for (const path of paths) {
      const columns = (await http.ok('GET', `${path}?help`)).trim().split('\n');
      const table = await http.ok('GET', `${path}?h=*&v`);
      expect(table.split('\n')[0].trim().split(/ +/), path).toEqual(columns.map((line) => line.split(' ')[0]));
      expect(table, path).not.toMatch(/\b(undefined|NaN)\b/);
    }
  });
});
