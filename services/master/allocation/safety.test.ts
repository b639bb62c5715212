import assert from 'node:assert';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { type ClusterState, CopyState, RecoverySource, type ShardGroup } from '#proto/internal/state.js';
import { RerouteAction } from '#proto/v1/cluster.js';
import { clusterHealth } from '#shared/cluster/health.js';
import { configuredCopies, isActive, isAssigned, isRelocationTarget, primaryOf } from '#shared/cluster/shards.js';
import { hasType } from '#shared/errors/error.js';
import { ModelCluster } from '../testing/model-cluster.js';

const NODES = ['a', 'b', 'c', 'd', 'e'];
const SHARDS = 3;

function checkGroup(group: ShardGroup, state: ClusterState) {
  const { copies, inSync } = group;
  const assigned = copies.filter(isAssigned);
  assert(
    copies.every((copy, slot) => copy.primary === (slot === 0)),
    'the primary alone comes first',
  );
  assert(copies.slice(configuredCopies(group).length).every(isRelocationTarget), 'targets come last');
  assert.equal(new Set(assigned.map((copy) => copy.nodeId)).size, assigned.length, 'one copy on a node');
  assert(
    assigned.every((copy) => state.nodes.has(copy.nodeId)),
    'copies are on live nodes',
  );
  assert(
    copies.filter(isActive).every((copy) => inSync.includes(copy.allocationId)),
    'active copies are in sync',
  );
  assert(isActive(primaryOf(group)) || !copies.slice(1).some(isAssigned), 'no replica without a primary');
  assert.equal(copies.filter(isRelocationTarget).length, copies.filter((c) => c.state === CopyState.RELOCATING).length);
}

function checkStep(before: ShardGroup, after: ShardGroup) {
  const [was, is] = [primaryOf(before), primaryOf(after)];
  assert(before.inSync.length === 0 || after.inSync.length > 0, 'the in-sync set is never emptied');
  // A primary can be taken off its node and reopened there, under the same id, in one step.
  const isReopened = is.state === CopyState.INITIALIZING && (isActive(was) || after.primaryTerm > before.primaryTerm);
  if (!isAssigned(is) || (is.allocationId === was.allocationId && !isReopened)) {
    return assert.equal(after.primaryTerm, before.primaryTerm, 'the term rises only with a new primary');
  }
  assert(after.primaryTerm > before.primaryTerm, 'a new primary has a new term');
  if (is.recoverySource === RecoverySource.EMPTY_STORE) assert.deepEqual(before.inSync, []);
  else assert(after.inSync.includes(is.allocationId), 'a new primary is in sync');
  const recovering = (group) =>
    group.copies
      .slice(1)
      .filter((c) => c.state === CopyState.INITIALIZING)
      .map((c) => c.allocationId);
  assert(!recovering(after).some((id) => recovering(before).includes(id)), 'no recovery outlives its primary');
}

/** Counts acknowledged writes by copy, and holds every state to the rules. */
class World {
  acknowledged = new Array(SHARDS).fill(0);
  held = new Map<string, number>();
  /** Every primary that there has been, each of which may still believe that it is. */
  reigns = new Map<string, { shard: number; group: ShardGroup }>();
  cluster = new ModelCluster(NODES.slice(0, 3), (previous, next) => this.check(previous, next));

  check(previous: ClusterState, next: ClusterState) {
    next.indices.get('i')?.shards.forEach((group, shard) => {
      const before = previous.indices.get('i')?.shards[shard];
      checkGroup(group, next);
      if (before === undefined) return;
      checkStep(before, group);
      for (const id of group.inSync) {
        // A copy that has just started holds what the primary that fed it did.
        if (!before.inSync.includes(id)) this.held.set(id, this.held.get(primaryOf(before).allocationId) ?? 0);
        assert.equal(this.held.get(id), this.acknowledged[shard], 'an in-sync copy holds every acknowledged write');
      }
      if (isActive(primaryOf(group))) this.reigns.set(`${shard}@${group.primaryTerm}`, { shard, group });
    });
  }

  /** A primary that reaches its replicas, or none of them, acknowledges once the leader has struck off the rest. */
  write(shard: number, group: ShardGroup, isCutOff: boolean) {
    const reached = (isCutOff ? [primaryOf(group)] : group.copies.filter(isActive)).map((copy) => copy.allocationId);
    const missed = group.inSync.filter((id) => !reached.includes(id));
    // With nothing to strike off the leader is not asked, and only the replicas can refuse an old term.
    if (missed.length === 0 && group !== this.cluster.group('i', shard)) return;
    try {
      for (const id of missed) this.cluster.fail('i', shard, id, group.primaryTerm);
    } catch (error) {
      if (hasType(error, 'stale_primary_exception')) return;
      throw error;
    }
    this.acknowledged[shard]++;
    for (const id of reached) this.held.set(id, this.acknowledged[shard]);
  }
}

const pick = (items, n) => items[n % items.length];

function withCopy(world: World, state: CopyState, n: number, action) {
  const subject = pick(world.cluster.copies(state), n);
  if (subject !== undefined) action(subject);
}

function command({ cluster }: World, action: RerouteAction, n: number, m: number) {
  const [node, toNode] = [n, m].map((k) => pick([...cluster.state.nodes.keys()], k));
  if (node === undefined) return;
  cluster.command([{ action, index: 'i', shard: (n + m) % SHARDS, node, toNode, allowPrimary: true }], {
    explain: true,
  });
}

const EVENTS: Record<string, (world: World, n: number, m: number) => void> = {
  join: ({ cluster }, n) => cluster.state.nodes.has(pick(NODES, n)) || cluster.join(pick(NODES, n)),
  leave: ({ cluster }, n) => cluster.leave(pick(NODES, n)),
  startOne: (world, n) => withCopy(world, CopyState.INITIALIZING, n, (subject) => world.cluster.start([subject])),
  startAll: ({ cluster }) => cluster.start(),
  fail: (world, n, m) =>
    withCopy(world, pick([CopyState.INITIALIZING, CopyState.STARTED, CopyState.RELOCATING], m), n, ({ shard, copy }) =>
      world.cluster.fail('i', shard, copy.allocationId),
    ),
  write: (world, n) => {
    const group = world.cluster.group('i', n % SHARDS);
    if (isActive(primaryOf(group))) world.write(n % SHARDS, group, false);
  },
  writeCutOff: (world, n) => {
    const reign = pick([...world.reigns.values()], n);
    if (reign !== undefined) world.write(reign.shard, reign.group, true);
  },
  wait: ({ cluster }, n) => cluster.wait(n * 1000),
  resize: ({ cluster }, n) => cluster.setIndex('i', { number_of_replicas: n % 4 }),
  exclude: ({ cluster }, n) => cluster.setCluster({ 'cluster.routing.allocation.exclude._name': pick(NODES, n) }),
  move: (world, n, m) => command(world, RerouteAction.MOVE, n, m),
  cancel: (world, n, m) => command(world, RerouteAction.CANCEL, n, m),
  allocate: (world, n, m) => command(world, RerouteAction.ALLOCATE_REPLICA, n, m),
};

const event = fc.tuple(fc.constantFrom(...Object.keys(EVENTS), 'startAll', 'join'), fc.nat(100), fc.nat(100));

describe('the allocator', () => {
  it('keeps every acknowledged write in every in-sync copy, and is green once the faults end', () => {
    let writes = 0;
    const property = fc.property(fc.array(event, { minLength: 20, maxLength: 120, size: 'max' }), (events) => {
      const world = new World();
      const { cluster } = world;
      cluster.createIndex('i', SHARDS, 1);
      for (const [name, n, m] of events) EVENTS[name](world, n, m);

      for (const name of NODES) if (!cluster.state.nodes.has(name)) cluster.join(name);
      cluster.setCluster({ 'cluster.routing.allocation.exclude._name': null });
      cluster.command([], { retryFailed: true });
      cluster.wait(60_000);
      cluster.settle();
      expect(clusterHealth(cluster.state.indices.values()).status).toBe('green');
      writes += world.acknowledged.reduce((sum, count) => sum + count);
    });
    fc.assert(property, { seed: 1, numRuns: 400 });
    expect(writes).toBeGreaterThan(1000);
  });

  it('comes to rest evenly spread over nodes and zones, however the cluster grew', () => {
    const index = fc.record({ shards: fc.integer({ min: 1, max: 12 }), replicas: fc.nat(2) });
    const property = fc.property(fc.array(index, { minLength: 1, maxLength: 8 }), fc.nat(2), (indices, growth) => {
      const cluster = new ModelCluster();
      const addRow = (row) =>
        ['x', 'y', 'z'].forEach((zone) => cluster.join(zone + row, { attributes: new Map([['zone', zone]]) }));
      cluster.setCluster({ 'cluster.routing.allocation.awareness.attributes': 'zone' });
      addRow(0);
      indices.forEach(({ shards, replicas }, i) => cluster.createIndex(`i${i}`, shards, replicas));
      for (let row = 1; row <= growth; row++) {
        cluster.start();
        addRow(row);
      }
      cluster.settle();

      const rested = cluster.state;
      cluster.wait(3_600_000);
      expect(cluster.state).toBe(rested);
      expect(clusterHealth(rested.indices.values()).status).toBe('green');
      for (const { copies } of [...rested.indices.values()].flatMap(({ shards }) => shards)) {
        expect(new Set(copies.map(({ nodeId }) => nodeId[0])).size).toBe(copies.length);
      }
      const counts = Object.values(cluster.counts());
      expect(Math.max(...counts) - Math.min(...counts)).toBeLessThanOrEqual(2);
    });
    fc.assert(property, { seed: 2, numRuns: 150 });
  });
});
