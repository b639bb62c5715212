import { pino } from 'pino';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { MasterServiceDefinition } from '#proto/internal/master.js';
import { ShardStateServiceDefinition } from '#proto/internal/shard_state.js';
import { CopyState, Node } from '#proto/internal/state.js';
import { shardIdOf } from '#shared/cluster/shards.js';
import { emptyState, indexSettings } from '#shared/cluster/state.js';
import { notMaster } from '#shared/errors/common.js';
import { disconnected } from '#shared/rpc/transport.js';
import { systemClock, systemRandom } from '#shared/runtime/system.js';
import { startMaster } from './index.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

/** A master whose changes commit at once, and data nodes that say what the test tells them to. */
async function lead(...names) {
  const services = new Map();
  const data = new Map();
  let placement, notify;
  const leadership = {
    state: emptyState('test'),
    async submit(_source, change) {
      await Promise.resolve();
      if (this.state === undefined) throw notMaster('m');
      const next = placement.reroute(change(this.state));
      if (next === this.state) return next;
      this.state = { ...next, version: next.version + 1 };
      notify();
      return this.state;
    },
    acknowledged: async () => true,
    pendingChanges: () => [],
    subscribe: (listener) => (notify = listener),
  };
  const answer = (address, reply) => async () => {
    if (data.get(address).down) throw disconnected(address, 'is down');
    return reply(data.get(address));
  };
  startMaster({
    runtime: { clock: systemClock, random: systemRandom, log: pino({ enabled: false }) },
    view: { localNode: { name: 'm' }, state: leadership.state, until: async (holds) => holds(leadership.state) },
    transport: {
      serve: (definition, service) => services.set(definition, service),
      connect: (_definition, address) => ({
        listStores: answer(address, ({ copies }) => ({ copies })),
        diskUsage: answer(address, ({ availableBytes }) => ({
          totalBytes: 100,
          availableBytes,
          shardBytes: new Map(),
        })),
      }),
    },
    coordinate: (given) => ((placement = given), leadership),
  });

  const call = (definition, method, request) =>
    services.get(definition)[method](definition.methods[method].requestType.create(request));
  const master = (method, request = {}) => call(MasterServiceDefinition, method, request);
  const report = (method, request) => call(ShardStateServiceDefinition, method, request);
  const index = () => leadership.state.indices.get('i');
  const cluster = {
    data,
    leadership,
    master,
    report,
    index,
    copies: () => index().shards[0].copies,
    create: (settings = {}, mappings = {}, name = 'i') =>
      master('createIndex', { index: name, settings: JSON.stringify(settings), mappings: JSON.stringify(mappings) }),
    setIndex: (settings, others = {}) => master('putIndexSettings', { settings: JSON.stringify(settings), ...others }),
    setCluster: (settings) => master('putClusterSettings', { settings: { transient: JSON.stringify(settings) } }),
    join(name, own = {}) {
      data.set(name, { copies: [], availableBytes: 50, ...own });
      const node = Node.create({ id: name, name, transportAddress: name, ephemeralId: systemRandom.uuid() });
      node.roles = ['data', 'master'];
      return leadership.submit('join', (state) => ({ ...state, nodes: new Map(state.nodes).set(name, node) }));
    },
    leave: (name) =>
      leadership.submit('leave', (state) => {
        const nodes = new Map([...state.nodes].filter(([id]) => id !== name));
        return placement.nodeLeft({ ...state, nodes }, state.nodes.get(name));
      }),
    start(slot) {
      const { primaryTerm, copies } = index().shards[0];
      const { allocationId } = copies[slot];
      return report('shardStarted', { shard: shardIdOf(index(), 0), allocationId, primaryTerm });
    },
    depose() {
      leadership.state = undefined;
      notify();
    },
  };
  for (const name of names) await cluster.join(name);
  return cluster;
}

const refused = (promise, type, text = '') =>
  expect(promise).rejects.toMatchObject({ type, message: expect.stringContaining(text) });
const setting = (cluster, key) => indexSettings(cluster.index()).values.get(`index.${key}`);

describe('indices', () => {
  it('are created with their identity, and deleted with a tombstone', async () => {
    const cluster = await lead('a');
    await cluster.create({ index: { number_of_shards: 5 } });
    const { uuid, routingShards, shards } = cluster.index();
    expect([routingShards, shards.length, setting(cluster, 'uuid')]).toEqual([640, 5, uuid]);
    await refused(cluster.create(), 'resource_already_exists_exception', uuid);
    await cluster.master('deleteIndex', { indices: { expressions: ['*'] } });
    expect(cluster.leadership.state.deletedIndices).toEqual([uuid]);
    await refused(cluster.master('deleteIndex', { indices: { expressions: ['i'] } }), 'index_not_found_exception');
    await refused(cluster.master('deleteIndex'), 'action_request_validation_exception');
  });

  it.each([
    [{ shards: 2 }, {}, 'illegal_argument_exception', 'unknown setting [index.shards]'],
    [{ number_of_shards: 0 }, {}, 'illegal_argument_exception', 'must be >= 1'],
    [{ uuid: 'x' }, {}, 'illegal_argument_exception', 'private index setting'],
    [{ number_of_shards: 2, number_of_routing_shards: 5 }, {}, 'illegal_argument_exception', 'factor'],
    [
      { number_of_shards: 4, routing_partition_size: 2 },
      { dynamic: false },
      'illegal_argument_exception',
      'routing required',
    ],
    [{ 'write.wait_for_active_shards': 3 }, {}, 'illegal_argument_exception', 'wait_for_active_shards[3]'],
    [{ number_of_shards: 501 }, {}, 'validation_exception', 'would add [1002] total shards'],
    [{}, { properties: { a: { type: 'nope' } } }, 'mapper_parsing_exception', 'nope'],
    [{ 'mapping.total_fields.limit': 0 }, { properties: { a: { type: 'ip' } } }, 'illegal_argument_exception', 'Limit'],
    [{}, { _doc: {} }, 'illegal_argument_exception', 'nested under a type'],
  ])('are refused with settings %j and mapping %j', async (settings, mappings, type, text) => {
    await refused((await lead('a')).create(settings, mappings), type, text);
  });

  it('take dynamic settings, resets and preserve_existing, but no fixed setting', async () => {
    const cluster = await lead('a');
    await cluster.create({ refresh_interval: '5s', number_of_replicas: 0 });
    await cluster.setIndex({ refresh_interval: '9s', priority: 3 }, { preserveExisting: true });
    expect([setting(cluster, 'refresh_interval'), setting(cluster, 'priority')]).toEqual(['5s', '3']);
    await cluster.setIndex({ 'refresh_*': null, number_of_replicas: null });
    expect([setting(cluster, 'refresh_interval'), setting(cluster, 'number_of_replicas')]).toEqual([undefined, '1']);
    expect(cluster.index().settingsVersion).toBe(3);
    await refused(cluster.setIndex({ number_of_shards: 2 }), 'illegal_argument_exception', 'non dynamic');
    await refused(cluster.setIndex({ number_of_replicas: 1000 }), 'validation_exception');
  });

  it('merge mappings: a conflict fails a put, and gives way in a dynamic update', async () => {
    const cluster = await lead('a');
    await cluster.create({}, { properties: { a: { type: 'long' } } });
    const mapping = JSON.stringify({ properties: { a: { type: 'keyword' }, b: { type: 'ip' } } });
    await refused(cluster.master('putMapping', { mapping }), 'illegal_argument_exception');
    const extension = { index: 'i', indexUuid: cluster.index().uuid, mapping };
    await cluster.report('extendMapping', extension);
    await cluster.report('extendMapping', extension);
    expect(JSON.parse(cluster.index().mapping)).toEqual({ properties: { a: { type: 'long' }, b: { type: 'ip' } } });
    expect(cluster.index().mappingVersion).toBe(2);
    await refused(cluster.report('extendMapping', { ...extension, indexUuid: 'old' }), 'index_not_found_exception');
  });
});

describe('blocks', () => {
  it('refuse every change but their own removal', async () => {
    const cluster = await lead('a');
    await cluster.create({ 'blocks.read_only': true });
    await refused(cluster.setIndex({ priority: 2 }), 'cluster_block_exception', 'FORBIDDEN/5');
    await refused(cluster.master('deleteIndex', { indices: { expressions: ['i'] } }), 'cluster_block_exception');
    await cluster.setIndex({ 'blocks.read_only': false });

    await cluster.setCluster({ 'cluster.blocks.read_only': true });
    await refused(cluster.create({}, {}, 'other'), 'cluster_block_exception', 'FORBIDDEN/6');
    await refused(cluster.setCluster({ 'action.auto_create_index': false }), 'cluster_block_exception');
    const { settings } = await cluster.setCluster({ '*': null, cluster: { max_shards_per_node: 9 } });
    expect(settings).toEqual({ persistent: '{}', transient: '{"cluster.max_shards_per_node":"9"}' });
  });

  it('are set at the flood stage, and lifted below the high watermark', async () => {
    const cluster = await lead('a');
    await cluster.create();
    for (const [availableBytes, expected] of [[7], [4, 'true'], [7, 'true'], [11]]) {
      cluster.data.get('a').availableBytes = availableBytes;
      await vi.advanceTimersByTimeAsync(2000);
      expect(setting(cluster, 'blocks.read_only_allow_delete')).toBe(expected);
    }
  });

  it('outlast a silent node, but not the disabling of disk thresholds', async () => {
    const cluster = await lead();
    await cluster.join('a', { availableBytes: 1 });
    await cluster.create();
    await vi.advanceTimersByTimeAsync(0);
    cluster.data.get('a').down = true;
    await vi.advanceTimersByTimeAsync(60_000);
    expect(setting(cluster, 'blocks.read_only_allow_delete')).toBe('true');
    await cluster.setCluster({ 'cluster.routing.allocation.disk.threshold_enabled': false });
    expect(setting(cluster, 'blocks.read_only_allow_delete')).toBeUndefined();
  });
});

describe('the leader', () => {
  it('reopens a primary as soon as a node lists an undamaged store, though another never answers', async () => {
    const cluster = await lead('a');
    await cluster.create({ number_of_replicas: 0 });
    await cluster.start(0);
    const store = { indexUuid: cluster.index().uuid, shard: 0, allocationId: cluster.copies()[0].allocationId };
    await cluster.leave('a');
    await cluster.join('silent', { down: true });
    await cluster.join('damaged', { copies: [{ ...store, damage: { type: 'corrupt_index_exception' } }] });
    await cluster.join('a', { copies: [store], down: true });
    await vi.advanceTimersByTimeAsync(10);
    expect(JSON.parse((await cluster.master('explainAllocation')).explanation).can_allocate).toBe('awaiting_info');
    cluster.data.get('a').down = false;
    await vi.advanceTimersByTimeAsync(50);
    expect(cluster.copies()).toMatchObject([{ nodeId: 'a', allocationId: store.allocationId }]);
  });

  it('allocates a delayed replica when its time is up', async () => {
    const cluster = await lead('a', 'b', 'c');
    await cluster.create({ 'unassigned.node_left.delayed_timeout': '5s' });
    await cluster.start(0);
    await cluster.start(1);
    await cluster.leave('b');
    await vi.advanceTimersByTimeAsync(4990);
    expect(cluster.copies()[1].state).toBe(CopyState.UNASSIGNED);
    await vi.advanceTimersByTimeAsync(20);
    expect(cluster.copies()[1].nodeId).toBe('c');
  });

  it('changes nothing in a dry run', async () => {
    const cluster = await lead('a', 'b');
    await cluster.create({ number_of_replicas: 0 });
    await cluster.start(0);
    const commands = [{ action: 1, index: 'i', node: 'a', toNode: 'b' }];
    const { placements } = await cluster.master('reroute', { commands, dryRun: true });
    expect(placements).toMatchObject([{ state: 'RELOCATING', relocatingNodeId: 'b' }]);
    expect(cluster.copies()).toMatchObject([{ state: CopyState.STARTED }]);
  });

  it('keeps voting exclusions until their nodes have left', async () => {
    const cluster = await lead('a', 'b');
    await refused(cluster.master('addVotingExclusions'), 'illegal_argument_exception', 'One and only one');
    await cluster.master('addVotingExclusions', { nodeNames: ['b', 'gone'] });
    await cluster.master('addVotingExclusions', { nodeIds: ['b'] });
    expect(cluster.leadership.state.voting.exclusions).toEqual([
      { nodeId: 'b', nodeName: 'b' },
      { nodeId: '_absent_', nodeName: 'gone' },
    ]);
    await refused(cluster.master('clearVotingExclusions'), 'timeout_exception');
    await cluster.leave('b');
    await cluster.master('clearVotingExclusions');
    expect(cluster.leadership.state.voting.exclusions).toEqual([]);
  });

  it('stops answering and polling once it is deposed', async () => {
    const cluster = await lead('a');
    await vi.advanceTimersByTimeAsync(0);
    cluster.depose();
    expect(vi.getTimerCount()).toBe(0);
    for (const method of ['currentVersion', 'pendingTasks', 'explainAllocation', 'reroute']) {
      await refused(cluster.master(method), 'not_master_exception');
    }
  });
});
