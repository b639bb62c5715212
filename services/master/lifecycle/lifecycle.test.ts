import { describe, expect, it } from 'vitest';
import { PutPolicyRequest } from '#proto/v1/lifecycle.js';
import { ShardStats } from '#proto/v1/shards.js';
import { indexSettings } from '#shared/cluster/state.js';
import { ModelCluster } from '../testing/model-cluster.js';
import { advance, conclude, currentStep, fail, managed } from './progress.js';
import { putPolicy } from './requests.js';

const HOUR_MS = 3_600_000;

/** Policies over make-believe nodes, whose shards report `operations` each and 100 bytes. */
class PolicyCluster extends ModelCluster {
  operations = 5;

  put(phases, name = 'p') {
    const entries = Object.entries(phases).map(([phase, { min_age: minAge, ...actions }]) => [
      phase,
      { minAge, actions: new Map(Object.entries(actions).map(([action, given]) => [action, JSON.stringify(given)])) },
    ]);
    this.commit(putPolicy(this.state, PutPolicyRequest.create({ name, policy: { phases: new Map(entries) } }), 0));
  }

  manage(name, shards, replicas, settings = {}) {
    this.createIndex(name, shards, replicas, { 'lifecycle.name': 'p', ...settings });
    this.settle();
  }

  /** Takes steps, but completes no recovery, until none is due or one has failed. */
  async run() {
    for (let before; before !== this.state;) {
      before = this.state;
      for (const name of before.indices.keys()) await this.step(name);
    }
  }

  async finish() {
    do await this.run();
    while (this.settle() > 0);
  }

  async step(name) {
    const subject = this.state.indices.has(name) && managed(this.state, this.state.indices.get(name), this.facts());
    if (!subject || subject.progress.failure) return;
    const step = currentStep(subject.progress);
    try {
      if (!step?.perform) return this.commit(advance(subject));
      const done = await step.perform(subject, {
        refresh: async () => {},
        stats: async () => this.stats(subject.index),
      });
      if (done) this.commit(conclude(subject, done));
    } catch (error) {
      this.commit(fail(subject, error));
    }
  }

  stats({ uuid: indexUuid, shards }) {
    const seqNo = this.operations - 1;
    const report = {
      indexUuid,
      primary: true,
      maxSeqNo: seqNo,
      localCheckpoint: seqNo,
      segments: [{ sizeBytes: 100 }],
    };
    return { shards: shards.map((_, shard) => ShardStats.create({ ...report, shard })) };
  }

  progress(name = 'logs') {
    return this.state.indices.get(name).lifecycle;
  }

  setting(key, name = 'logs') {
    return indexSettings(this.state.indices.get(name)).values.get(`index.${key}`);
  }
}

const SHRUNK = 'shrink-logs-logs';

it.each([
  [{ frozen: {} }, 'phase [frozen] is not supported'],
  [{ cold: { searchable_snapshot: {} } }, 'action [searchable_snapshot] is not supported'],
  [{ hot: { delete: {} } }, 'invalid action [delete] defined in phase [hot]'],
  [{ hot: { readonly: {} } }, 'needs a [rollover]'],
  [{ hot: { rollover: {} } }, 'at least one max_* condition'],
  [{ hot: { rollover: { max_weight: 1 } } }, 'unknown rollover condition'],
  [{ warm: { min_age: '2d' }, delete: { min_age: '1d' } }, '[min_age] of phase [delete]'],
  [{ warm: { min_age: '-1' } }, '[min_age] of phase [warm]'],
  [{ warm: { min_age: 'soon' } }, 'unit is missing'],
  [{ warm: { allocate: {} } }, 'needs one of'],
  [{ warm: { allocate: { number_of_replicas: -1 } } }, 'must be >= 0'],
  [{ warm: { allocate: { require: { _ip: 'nowhere' } } } }, 'invalid IP address'],
  [{ warm: { forcemerge: {} } }, 'requires [max_num_segments]'],
  [{ warm: { forcemerge: { max_num_segments: 1, index_codec: 'x' } } }, 'unknown field [index_codec]'],
  [{ warm: { shrink: { number_of_shards: 1, max_primary_shard_size: '1gb' } } }, 'needs either'],
  [{ warm: { readonly: true } }, 'must be an object'],
])('refuses %j', (phases, reason) => {
  expect(() => new PolicyCluster().put(phases)).toThrow(reason);
});

it('enters each phase at its age, which a setting or the name can give', async () => {
  const cluster = new PolicyCluster(['a']);
  cluster.nowMs = Date.UTC(2024, 9, 31, 12);
  cluster.put({ warm: { min_age: '1h', set_priority: { priority: 7 } }, delete: { min_age: '13h', delete: {} } });
  cluster.manage('logs', 1, 0);
  cluster.manage('old', 1, 0, { 'lifecycle.origination_date': 0 });
  for (const name of ['logs-2024.10.31-1', 'logs-2024.02.31']) {
    cluster.manage(name, 1, 0, { 'lifecycle.parse_origination_date': true });
  }
  await cluster.run();
  expect(cluster.progress().phase).toBe('');
  expect(cluster.progress('logs-2024.10.31-1').phase).toBe('warm');
  expect(cluster.progress('logs-2024.02.31').failure.reason).toContain('needs a name like');

  cluster.wait(HOUR_MS);
  await cluster.run();
  expect(cluster.setting('priority')).toBe('7');
  expect([...cluster.state.indices.keys()]).toEqual(['logs', 'logs-2024.02.31']);
});

describe('a changed policy', () => {
  async function waitingToMove() {
    const cluster = new PolicyCluster(['a']);
    cluster.put({ warm: { allocate: { require: { _name: 'b' } } } });
    cluster.manage('logs', 2, 1);
    await cluster.finish();
    expect(cluster.progress().waiting).toContain('[2] shards');
    return cluster;
  }

  it('applies at once if it has the current step', async () => {
    const cluster = await waitingToMove();
    cluster.put({ warm: { allocate: { require: { _name: 'b' } }, shrink: { number_of_shards: 1 } } });
    cluster.setIndex('logs', { number_of_replicas: 0 });
    cluster.join('b');
    await cluster.finish();
    expect(cluster.layout(SHRUNK)).toBe('b:STARTED');
  });

  it('leaves an action that it lacks to end', async () => {
    const cluster = await waitingToMove();
    cluster.put({ warm: { readonly: {} } });
    await cluster.finish();
    expect(cluster.progress()).toMatchObject({ step: 'check-allocation', policyVersion: 1 });
  });

  it('starts the phase again if the step had failed', async () => {
    const cluster = new PolicyCluster(['a']);
    cluster.put({ warm: { shrink: { number_of_shards: 2 } } });
    cluster.manage('logs', 3, 0);
    await cluster.run();
    expect(cluster.progress().failure.reason).toContain('not a multiple of [2]');
    expect(cluster.setting('blocks.write')).toBeUndefined();
    cluster.put({ warm: { set_priority: { priority: 3 } } });
    await cluster.run();
    expect([cluster.setting('priority'), cluster.progress().step]).toEqual(['3', '']);
  });
});

describe('shrink', () => {
  function shrinking(options, nodes = ['a', 'b', 'c'], shards = 6) {
    const cluster = new PolicyCluster(nodes);
    cluster.put({ warm: { shrink: options } });
    cluster.manage('logs', shards, 1);
    return cluster;
  }

  async function runUntilTargetIsMade(cluster) {
    for (await cluster.run(); !cluster.state.indices.has(SHRUNK); await cluster.run()) cluster.start();
    return cluster.state.indices.get(SHRUNK).uuid;
  }

  it.each([
    ['1kb', 1],
    ['300b', 2],
    ['299b', 3],
    ['150b', 6],
  ])('to shards of %s leaves %i', async (size, shards) => {
    const cluster = shrinking({ max_primary_shard_size: size });
    await cluster.finish();
    expect([...cluster.state.indices.values()].map((index) => index.shards.length)).toEqual([shards]);
  });

  it('hides the target, and keeps the source, until the target has its replica', async () => {
    const cluster = shrinking({ number_of_shards: 1, allow_write_after_shrink: true });
    await runUntilTargetIsMade(cluster);
    cluster.start();
    await cluster.run();
    expect(cluster.progress().waiting).toContain('[2] copies');
    expect(cluster.setting('hidden', SHRUNK)).toBe('true');

    await cluster.finish();
    expect([...cluster.state.indices.keys()]).toEqual([SHRUNK]);
    expect([...cluster.state.indices.get(SHRUNK).aliases.keys()]).toEqual(['logs']);
    const keys = ['hidden', 'blocks.write', 'routing.allocation.require._id', 'lifecycle.name'];
    expect(keys.map((key) => cluster.setting(key, SHRUNK))).toEqual([undefined, undefined, undefined, 'p']);
    expect(cluster.progress(SHRUNK)).toMatchObject({ phase: 'warm', step: '' });
  });

  it('does not wait for a replica that has no node', async () => {
    const cluster = shrinking({ number_of_shards: 1 }, ['a']);
    await cluster.finish();
    expect([...cluster.state.indices.keys()]).toEqual([SHRUNK]);
  });

  it.each([
    ['its node leaves', (cluster) => cluster.leave(cluster.setting('routing.allocation.require._id'))],
    ['a write gets through', (cluster) => cluster.operations++],
    ['the block is lifted', (cluster) => cluster.setIndex('logs', { 'blocks.write': false })],
  ])('starts again if %s', async (_, disturb) => {
    const cluster = shrinking({ number_of_shards: 1 });
    const firstUuid = await runUntilTargetIsMade(cluster);
    disturb(cluster);
    await cluster.finish();
    expect([...cluster.state.indices.keys()]).toEqual([SHRUNK]);
    expect(cluster.state.deletedIndices).toEqual([firstUuid, 'logs-uuid']);
  });
});
