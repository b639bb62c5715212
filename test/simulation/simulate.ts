import assert from 'node:assert';
import { DataServiceDefinition } from '#proto/internal/data.js';
import { CopyState, type ShardId } from '#proto/internal/state.js';
import { CreateIndexRequest, IndexServiceDefinition } from '#proto/v1/indices.js';
import { shardIdOf } from '#shared/cluster/shards.js';
import { Cluster } from './cluster.js';
import { disturb, heal, putSettings } from './faults.js';
import type { Machine } from './machine.js';
import { type FoundDocument, INDEX, MAPPINGS, Workload } from './workload.js';
import { Scheduler } from './world/scheduler.js';

const TROUBLE_MS = 9000;
const LIMIT_MS = 600_000;
const POLL_MS = 250;
/** The longest that any outage lasts, so that none ends in the middle of the checks. */
const OUTAGE_MS_MAX = 9000;

export interface Summary {
  readonly trace: number;
  readonly acknowledgedWrites: number;
  readonly terms: number;
  readonly primaryTerms: number;
}

/**
 * Runs a cluster under writes and faults, heals it, and checks it. It throws if a term had two leaders, an acknowledged
 * write was lost, a write was applied twice, two copies differ, or the cluster does not recover.
 */
export async function simulate(seed: number, print?: (line: string) => void): Promise<Summary> {
  const scheduler = new Scheduler(seed);
  const cluster = new Cluster(
    scheduler,
    print && ((line) => print(`${scheduler.nowMs.toFixed(1).padStart(9)} ${line}`)),
  );
  const workload = new Workload(cluster);
  await scheduler.run(Promise.race([story(cluster, workload), cluster.violation]), LIMIT_MS);
  const primaryTerms =
    cluster.state?.indices.get(INDEX)?.shards.reduce((sum, { primaryTerm }) => sum + primaryTerm, 0) ?? 0;
  return {
    trace: scheduler.trace,
    acknowledgedWrites: workload.acknowledgedCount,
    terms: cluster.state?.term ?? 0,
    primaryTerms,
  };
}

async function story(cluster: Cluster, workload: Workload): Promise<void> {
  const { scheduler, machines } = cluster;
  for (const machine of machines) scheduler.after(scheduler.latency(100), () => machine.start());
  await eventually(cluster, () => createIndex(cluster));

  const endMs = scheduler.nowMs + TROUBLE_MS;
  const writing = workload.writeUntil(endMs);
  await disturb(cluster, endMs);
  heal(cluster);
  await writing;
  await eventually(cluster, () => workload.send());

  let documents: FoundDocument[] = [];
  await eventually(cluster, async () => {
    if (isSettled(cluster)) return (documents = await agreedDocuments(cluster));
    // Each time, since a request to drain a node may arrive late.
    await putSettings(machines[0], { 'index.routing.allocation.exclude._name': null });
    return false;
  });
  workload.verify(documents);
}

/** Tries until the attempt neither fails nor gives false. A broken assertion ends the run. */
async function eventually({ scheduler }: Cluster, attempt: () => Promise<unknown>): Promise<void> {
  const isDone = (): Promise<unknown> =>
    attempt().catch((error: unknown) => {
      if (error instanceof assert.AssertionError) throw error;
      return false;
    });
  while ((await isDone()) === false) await scheduler.sleep(POLL_MS);
}

async function createIndex(cluster: Cluster): Promise<unknown> {
  const { random } = cluster.scheduler;
  const settings = {
    number_of_shards: random.between(1, 3),
    number_of_replicas: Math.min(random.between(1, 3), cluster.withRole('data').length - 1),
    refresh_interval: random.pick(['300ms', '1s', '2s']),
    'translog.flush_threshold_size': random.pick(['1kb', '8kb', '512mb']),
    'unassigned.node_left.delayed_timeout': random.pick(['0s', '2s']),
  };
  const request = CreateIndexRequest.create({
    index: INDEX,
    settings: JSON.stringify(settings),
    mappings: JSON.stringify(MAPPINGS),
  });
  return (
    cluster.state?.indices.has(INDEX) ||
    cluster.machines[0].ask(IndexServiceDefinition, (indices) => indices.create(request))
  );
}

function isSettled({ state, machines }: Cluster): boolean {
  const isStarted = state?.indices
    .get(INDEX)
    ?.shards.every(({ copies }) => copies.every((copy) => copy.state === CopyState.STARTED));
  return (
    isStarted === true &&
    state?.nodes.size === machines.length &&
    machines.every(({ run }) => run?.view.state.version === state.version)
  );
}

/** Every copy of a shard must have the same documents, under the same sequence numbers, terms and versions. */
async function agreedDocuments(cluster: Cluster): Promise<FoundDocument[]> {
  const index = cluster.state?.indices.get(INDEX);
  assert(index !== undefined);
  const shards = index.shards.map(async ({ copies }, shard) => {
    const read = (): Promise<FoundDocument[][]> =>
      Promise.all(copies.map(({ nodeId }) => documentsOf(cluster.named(nodeId) as Machine, shardIdOf(index, shard))));
    let [primary, ...replicas] = await read();
    // A write that its client gave up on may still be on its way.
    if (replicas.some((replica) => JSON.stringify(replica) !== JSON.stringify(primary))) {
      await cluster.scheduler.sleep(OUTAGE_MS_MAX);
      [primary, ...replicas] = await read();
    }
    for (const replica of replicas) assert.deepEqual(replica, primary, `the copies of shard [${shard}] differ`);
    return primary;
  });
  return (await Promise.all(shards)).flat();
}

function documentsOf(machine: Machine, shard: ShardId): Promise<FoundDocument[]> {
  return machine.ask(DataServiceDefinition, async (data) => {
    const target = { shard, stateVersion: 0 };
    const body = JSON.stringify({ size: 10_000, sort: ['_seq_no'], version: true, seq_no_primary_term: true });
    await data.refresh(target);
    const { hits } = await data.query({ target, body, nowMs: 0, fetch: true });
    return hits.map(({ id = '', version = 0, seqNo, primaryTerm, source }) => {
      return { id, version, seqNo, primaryTerm, source: JSON.parse(String(source)) as FoundDocument['source'] };
    });
  });
}
