import { describe, expect, it } from 'vitest';
import { CopyState, RecoverySource } from '#proto/internal/state.js';
import { RerouteAction } from '#proto/v1/cluster.js';
import { indexSettings } from '#shared/cluster/state.js';
import { ModelCluster } from '../testing/model-cluster.js';

/** One shard, with its primary on `a` and its replica on `b`. */
function settled(nodes = ['a', 'b', 'c'], replicas = 1) {
  const cluster = new ModelCluster(nodes);
  cluster.createIndex('i', 1, replicas);
  cluster.settle();
  const [primary, replica] = cluster.group('i').copies.map((copy) => copy.allocationId);
  return { cluster, primary, replica };
}

const refusal = (type, text = '') => expect.objectContaining({ type, message: expect.stringContaining(text) });

describe('losing a node', () => {
  it('promotes the replica, keeps both ids in sync, and waits a minute before replacing the copy', () => {
    const { cluster, primary, replica } = settled();
    cluster.leave('a');
    expect(cluster.group('i')).toMatchObject({ primaryTerm: 2, inSync: [primary, replica] });
    cluster.wait(59_999);
    expect(cluster.layout('i')).toBe('b:STARTED UNASSIGNED');
    cluster.wait(1);
    expect(cluster.layout('i')).toBe('b:STARTED c:INITIALIZING');
    cluster.settle();
    expect(cluster.group('i').inSync).not.toContain(primary);
  });

  it('gives the copy back to a node that returns in time', () => {
    const { cluster } = settled();
    cluster.leave('b');
    cluster.join('b');
    expect(cluster.layout('i')).toBe('a:STARTED b:INITIALIZING');
  });

  it('applies a shorter delay to copies that are waiting already', () => {
    const { cluster } = settled();
    cluster.leave('b');
    cluster.setIndex('i', { 'unassigned.node_left.delayed_timeout': '0' });
    expect(cluster.layout('i')).toBe('a:STARTED c:INITIALIZING');
  });

  it('stays red rather than reopen a stale copy', () => {
    const { cluster, primary, replica } = settled();
    cluster.leave('b');
    cluster.fail('i', 0, replica, 1);
    cluster.leave('a');
    cluster.join('b');
    expect(cluster.group('i').copies[0].unassigned?.allocationStatus).toBe('no_valid_shard_copy');
    cluster.join('a');
    expect(cluster.group('i').primaryTerm).toBe(2);
    expect(cluster.group('i').copies[0]).toMatchObject({ nodeId: 'a', allocationId: primary });
  });

  it.each(['a', 'b'])('reuses both stores after a full restart in which %s is first, allocation disabled', (first) => {
    const { cluster } = settled();
    const second = first === 'a' ? 'b' : 'a';
    cluster.setCluster({ 'cluster.routing.allocation.enable': 'none' });
    cluster.leave('a', 'b', 'c');
    for (const name of ['c', first, second]) cluster.join(name);
    cluster.settle();
    expect(cluster.layout('i')).toBe(`${first}:STARTED UNASSIGNED`);
    cluster.setCluster({ 'cluster.routing.allocation.enable': null });
    expect(cluster.layout('i')).toBe(`${first}:STARTED ${second}:INITIALIZING`);
  });
});

describe('reports of failure', () => {
  it('are refused from a deposed primary, even before it has a successor', () => {
    const { cluster, primary, replica } = settled();
    cluster.leave('b', 'a');
    cluster.fail('i', 0, primary);
    expect(cluster.group('i')).toMatchObject({ primaryTerm: 1, inSync: [primary, replica] });
    expect(() => cluster.fail('i', 0, replica, 1)).toThrow(refusal('stale_primary_exception'));
    cluster.join('b');
    expect(() => cluster.fail('i', 0, replica, 1)).toThrow(refusal('stale_primary_exception', '[2]'));
  });

  it('leave the last primary in sync, and turn to another store if it fails again', () => {
    const { cluster, primary } = settled();
    cluster.leave('b');
    cluster.fail('i', 0, primary);
    expect(cluster.layout('i')).toBe('a:INITIALIZING UNASSIGNED');
    cluster.join('b');
    cluster.fail('i', 0, primary);
    cluster.wait(1000);
    expect(cluster.layout('i')).toBe('b:INITIALIZING UNASSIGNED');
  });

  it('are retried with growing pauses, five times, and then on request', () => {
    const { cluster, primary } = settled(['a'], 0);
    for (const pauseMs of [0, 1000, 4000, 16_000]) {
      cluster.fail('i', 0, primary);
      if (pauseMs > 0) cluster.wait(pauseMs - 1);
      expect(cluster.layout('i')).toBe(pauseMs > 0 ? 'UNASSIGNED' : 'a:INITIALIZING');
      cluster.wait(1);
      expect(cluster.layout('i')).toBe('a:INITIALIZING');
    }
    cluster.fail('i', 0, primary);
    cluster.wait(3_600_000);
    expect(cluster.layout('i')).toBe('UNASSIGNED');
    cluster.command([], { retryFailed: true });
    expect(cluster.group('i')).toMatchObject({ primaryTerm: 6, inSync: [primary] });
  });

  it('end a relocation that keeps failing', () => {
    const { cluster } = settled(['a', 'b'], 0);
    cluster.setIndex('i', { 'routing.allocation.exclude._name': 'a' });
    for (let attempt = 0; attempt < 5; attempt++) cluster.fail('i', 0, cluster.group('i').copies[1].allocationId, 1);
    expect(cluster.layout('i')).toBe('a:STARTED');
  });
});

describe('the number of replicas', () => {
  it('changes live, giving up unassigned copies first', () => {
    const { cluster, primary, replica } = settled(['a', 'b']);
    cluster.setIndex('i', { number_of_replicas: 3 });
    expect(cluster.layout('i')).toBe('a:STARTED b:STARTED UNASSIGNED UNASSIGNED');
    cluster.setIndex('i', { number_of_replicas: 1 });
    expect(cluster.group('i').inSync).toEqual([primary, replica]);
    cluster.setIndex('i', { number_of_replicas: 0 });
    expect(cluster.group('i').inSync).toEqual([primary]);
  });

  it('follows the eligible data nodes within auto_expand_replicas', () => {
    const { cluster } = settled(['a']);
    const replicas = () => indexSettings(cluster.state.indices.get('i')).values.get('index.number_of_replicas');
    cluster.setIndex('i', { auto_expand_replicas: '0-2' });
    expect(replicas()).toBe('0');
    for (const name of ['b', 'c', 'd']) cluster.join(name);
    expect(replicas()).toBe('2');
    cluster.setIndex('i', { 'routing.allocation.exclude._name': 'c,d' });
    cluster.settle();
    expect(cluster.layout('i')).toBe('a:STARTED b:STARTED');
  });
});

describe('reroute commands', () => {
  const on = (action, node, others = {}) => [{ action, index: 'i', shard: 0, node, ...others }];

  it('move a primary by promoting its target in a new term', () => {
    const { cluster, primary } = settled();
    cluster.command(on(RerouteAction.MOVE, 'a', { toNode: 'c' }));
    expect(cluster.layout('i')).toBe('a:RELOCATING b:STARTED c:INITIALIZING');
    cluster.start();
    expect(cluster.layout('i')).toBe('c:STARTED b:STARTED');
    expect(cluster.group('i').primaryTerm).toBe(2);
    expect(cluster.group('i').inSync).not.toContain(primary);
  });

  it('cancel a move, and a primary only if allowed to', () => {
    const { cluster } = settled();
    cluster.command(on(RerouteAction.MOVE, 'b', { toNode: 'c' }));
    cluster.command(on(RerouteAction.CANCEL, 'c'));
    expect(cluster.layout('i')).toBe('a:STARTED b:STARTED');
    expect(() => cluster.command(on(RerouteAction.CANCEL, 'a'))).toThrow('allow_primary');
    cluster.command(on(RerouteAction.CANCEL, 'a', { allowPrimary: true }));
    expect(cluster.layout('i')).toBe('b:STARTED a:INITIALIZING');
  });

  it('allocate a replica while allocation is disabled', () => {
    const { cluster } = settled();
    cluster.setCluster({ 'cluster.routing.allocation.enable': 'none' });
    cluster.leave('b');
    cluster.command(on(RerouteAction.ALLOCATE_REPLICA, 'c'));
    expect(cluster.layout('i')).toBe('a:STARTED c:INITIALIZING');
  });

  it('are refused, or explained, when a decider objects', () => {
    const { cluster } = settled();
    const ontoReplica = on(RerouteAction.MOVE, 'a', { toNode: 'b' });
    expect(() => cluster.command(ontoReplica)).toThrow(refusal('illegal_argument_exception', 'already allocated'));
    const [{ decisions }] = cluster.command(ontoReplica, { explain: true });
    expect(decisions.filter(({ decision }) => decision === 'NO')).toMatchObject([{ decider: 'same_shard' }]);
    expect(() => cluster.command(on(RerouteAction.CANCEL, 'z'))).toThrow('no matching nodes');
    expect(() => cluster.command(on(RerouteAction.CANCEL, 'a', { shard: 1 }))).toThrow('no such shard');
  });

  it('force a stale or an empty primary only once the loss is accepted', () => {
    const { cluster, replica } = settled();
    const accepted = { acceptDataLoss: true };
    cluster.leave('b');
    cluster.fail('i', 0, replica, 1);
    cluster.leave('a');
    cluster.join('b');
    expect(() => cluster.command(on(RerouteAction.ALLOCATE_STALE_PRIMARY, 'b'))).toThrow('accept_data_loss');
    expect(() => cluster.command(on(RerouteAction.ALLOCATE_STALE_PRIMARY, 'c', accepted))).toThrow('No data');
    cluster.command(on(RerouteAction.ALLOCATE_STALE_PRIMARY, 'b', accepted));
    cluster.fail('i', 0, replica);
    expect(cluster.group('i')).toMatchObject({ primaryTerm: 3, inSync: [replica] });
    expect(cluster.group('i').copies[0]).toMatchObject({ state: CopyState.INITIALIZING, newHistory: true });

    cluster.leave('b');
    expect(() => cluster.command(on(RerouteAction.ALLOCATE_EMPTY_PRIMARY, 'c'))).toThrow('accept_data_loss');
    cluster.command(on(RerouteAction.ALLOCATE_EMPTY_PRIMARY, 'c', accepted));
    const { inSync, copies } = cluster.group('i');
    expect(copies[0]).toMatchObject({ nodeId: 'c', recoverySource: RecoverySource.EMPTY_STORE });
    expect(inSync).toEqual([copies[0].allocationId]);
  });
});
