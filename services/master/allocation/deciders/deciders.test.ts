import { describe, expect, it } from 'vitest';
import { CopyState } from '#proto/internal/state.js';
import { ExplainAllocationRequest } from '#proto/v1/cluster.js';
import { ModelCluster } from '../../testing/model-cluster.js';
import { explainAllocation } from '../explain/explain.js';

const PREFIX = 'cluster.routing.allocation';

/** Nodes `a` and `b` are in rack r1, and `c` is in r2. */
function racks(settings = {}) {
  const cluster = new ModelCluster();
  ['a', 'b', 'c'].forEach((name, i) => {
    const attributes = new Map([['rack', i < 2 ? 'r1' : 'r2']]);
    cluster.join(name, { attributes, host: i < 2 ? 'left' : 'right', transportAddress: `10.0.0.${i + 1}:9300` });
  });
  if (Object.keys(settings).length > 0) cluster.setCluster({ [PREFIX]: settings });
  return cluster;
}

function settle(cluster, shards, replicas, settings = {}) {
  cluster.createIndex('i', shards, replicas, settings);
  cluster.settle();
  return cluster.counts();
}

const explain = (cluster, request = {}) =>
  explainAllocation(cluster.state, ExplainAllocationRequest.create(request), cluster.facts());

/** The deciders that keep the first unassigned copy off each node. */
function objections(cluster) {
  const nodes = explain(cluster).node_allocation_decisions;
  return Object.fromEntries(nodes.map((node) => [node.node_name, node.deciders?.map(({ decider }) => decider).join()]));
}

function setDisk(cluster, name, availableBytes, shardBytes = {}) {
  const usage = { path: '/data', totalBytes: 1000, freeBytes: availableBytes, availableBytes };
  cluster.disks.set(name, { ...usage, shardBytes: new Map(Object.entries(shardBytes)) });
}

describe('filters', () => {
  it.each([
    [{ 'include.rack': 'r2', 'include._name': 'a' }, 'ac'],
    [{ 'require.rack': 'r1', 'require._id': 'b' }, 'b'],
    [{ 'exclude._name': 'a,c' }, 'b'],
    [{ 'exclude._ip': '10.0.0.1' }, 'bc'],
    [{ 'include._publish_ip': '10.0.*.3' }, 'c'],
    [{ 'include._host_ip': ['10.0.0.2'] }, 'b'],
    [{ 'exclude._host': 'le*' }, 'c'],
    [{ 'include.rack': '' }, 'abc'],
  ])('%j leaves shards on %s, at either level', (filters, expected) => {
    const holders = (counts) => Object.keys(counts).filter((name) => counts[name] > 0);
    expect(holders(settle(racks(), 6, 0, { 'routing.allocation': filters })).join('')).toBe(expected);
    const cluster = racks();
    settle(cluster, 6, 0);
    cluster.setCluster({ [PREFIX]: filters });
    cluster.settle();
    expect(holders(cluster.counts()).join('')).toBe(expected);
  });

  it('explain a copy that may not stay and cannot leave', () => {
    const cluster = racks();
    settle(cluster, 1, 0);
    cluster.setIndex('i', { 'routing.allocation.require.rack': 'r3' });
    expect(explain(cluster, { index: 'i', shard: 0, primary: true })).toMatchObject({
      can_remain_on_current_node: 'no',
      can_remain_decisions: [{ decider: 'filter', explanation: expect.stringContaining('[rack:"r3"]') }],
      can_move_to_other_node: 'no',
    });
  });
});

describe('spreading', () => {
  it.each([{ 'awareness.attributes': 'rack' }, { 'same_shard.host': true }])('%j separates copies', (settings) => {
    expect(settle(racks(settings), 4, 1)).toEqual({ a: 2, b: 2, c: 4 });
  });

  it('keeps the copies of a forced zone unassigned', () => {
    const cluster = racks({ awareness: { attributes: 'rack', 'force.rack.values': 'r1,r2,r3' } });
    settle(cluster, 1, 2);
    expect(objections(cluster)).toEqual({ a: 'same_shard,awareness', b: 'awareness', c: 'same_shard,awareness' });
  });

  it('obeys total_shards_per_node', () => {
    const cluster = racks();
    expect(settle(cluster, 4, 0, { 'routing.allocation.total_shards_per_node': 1 })).toEqual({ a: 1, b: 1, c: 1 });
    expect(objections(cluster).a).toBe('shards_limit');
  });
});

describe('allocation.enable', () => {
  it.each([
    ['none', 0],
    ['new_primaries', 1],
    ['primaries', 1],
    ['all', 2],
  ])('%s starts %i copies, and the index overrides the cluster', (mode, started) => {
    const cluster = racks({ enable: mode === 'all' ? 'none' : 'all' });
    settle(cluster, 1, 1, { 'routing.allocation.enable': mode });
    expect(cluster.copies(CopyState.STARTED)).toHaveLength(started);
  });
});

describe('throttling', () => {
  it('starts four primaries on a node at a time, and then two replicas', () => {
    const cluster = new ModelCluster(['a']);
    cluster.createIndex('i', 10, 1);
    expect(cluster.copies(CopyState.INITIALIZING)).toHaveLength(4);
    expect(explain(cluster).can_allocate).toBe('throttled');
    cluster.settle();
    cluster.join('b');
    cluster.join('c');
    expect(cluster.copies(CopyState.INITIALIZING)).toHaveLength(2);
    cluster.setCluster({ [PREFIX]: { node_concurrent_recoveries: 3, node_concurrent_outgoing_recoveries: 9 } });
    expect(cluster.copies(CopyState.INITIALIZING)).toHaveLength(6);
  });
});

describe('rebalancing', () => {
  function grown(settings, replicas = 0) {
    const cluster = new ModelCluster(['a']);
    cluster.setCluster({ 'cluster.routing': { 'allocation.node_concurrent_recoveries': 99, ...settings } });
    settle(cluster, 12, 0);
    cluster.createIndex('other', 1, replicas);
    cluster.settle();
    cluster.join('b');
    return cluster;
  }

  it.each([
    [{}, 0, 2],
    [{ 'allocation.cluster_concurrent_rebalance': -1 }, 0, 7],
    [{ 'rebalance.enable': 'replicas' }, 0, 0],
    [{ 'rebalance.enable': 'primaries' }, 0, 2],
    [{ 'allocation.balance.threshold': 20 }, 0, 0],
    [{}, 5, 0],
    [{ 'allocation.allow_rebalance': 'indices_primaries_active' }, 5, 2],
  ])('with %j and %i replicas elsewhere begins %i moves', (settings, replicas, moves) => {
    expect(grown(settings, replicas).copies(CopyState.RELOCATING)).toHaveLength(moves);
  });

  it('moves half of each index to a second node, and then says why it rests', () => {
    const cluster = grown({});
    expect(cluster.settle()).toBe(6 + 1);
    expect(cluster.counts()).toEqual({ a: 6, b: 7 });
    expect(explain(cluster, { index: 'other', shard: 0, primary: true })).toMatchObject({
      can_rebalance_cluster: 'yes',
      can_rebalance_to_other_node: 'no',
      node_allocation_decisions: [{ node_decision: 'worse_balance' }],
    });
  });
});

describe('disk watermarks', () => {
  it('let only new primaries above the low one, and nothing above the high one', () => {
    const cluster = new ModelCluster(['a', 'b', 'c']);
    setDisk(cluster, 'a', 140);
    setDisk(cluster, 'b', 140);
    setDisk(cluster, 'c', 90);
    expect(settle(cluster, 2, 1)).toEqual({ a: 1, b: 1, c: 0 });
    expect(objections(cluster).c).toBe('disk_threshold');
    expect(explain(cluster, { includeDiskInfo: true }).cluster_info.nodes.c.least_available.used_disk_percent).toBe(91);
    cluster.setCluster({ [`${PREFIX}.disk.threshold_enabled`]: false });
    cluster.settle();
    expect(cluster.copies(CopyState.STARTED)).toHaveLength(4);
  });

  const SIZES = Object.fromEntries([0, 1, 2, 3].map((shard) => [`i-uuid/${shard}`, 100]));

  it('move just enough off a node that is above the high one', () => {
    const cluster = new ModelCluster(['a']);
    cluster.setCluster({ 'cluster.routing.rebalance.enable': 'none' });
    settle(cluster, 4, 0);
    setDisk(cluster, 'a', 60, SIZES);
    cluster.join('b');
    cluster.settle();
    expect(cluster.counts()).toEqual({ a: 3, b: 1 });
  });

  it('count copies that are arriving, or have arrived since the last poll', () => {
    const cluster = new ModelCluster(['a']);
    settle(cluster, 4, 1);
    setDisk(cluster, 'a', 500, SIZES);
    setDisk(cluster, 'b', 270);
    cluster.join('b');
    cluster.settle();
    expect(cluster.counts()).toEqual({ a: 4, b: 1 });
  });
});
