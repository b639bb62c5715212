// What goes wrong, and what operators do meanwhile. Each is one line in `DISTURBANCES`.
import {
  AddVotingExclusionsRequest,
  ClearVotingExclusionsRequest,
  ClusterServiceDefinition,
} from '#proto/v1/cluster.js';
import { FlushRequest, ForceMergeRequest, IndexServiceDefinition, PutIndexSettingsRequest } from '#proto/v1/indices.js';
import type { Cluster } from './cluster.js';
import type { Machine } from './machine.js';

type Disturbance = (cluster: Cluster, victim: Machine) => unknown;

/** On either side of the time that it takes to be missed. */
const OUTAGES_MS = [5, 200, 1500, 6000];

const DISTURBANCES: Record<string, Disturbance> = {
  kill: (cluster, victim) => crash(cluster, [victim], 'kill'),
  'cut power': (cluster, victim) => crash(cluster, [victim], 'cutPower'),
  'cut all power': (cluster) => crash(cluster, cluster.machines, 'cutPower'),
  pause(cluster, { run }) {
    run?.process.pause();
    afterOutage(cluster, () => run?.process.resume());
  },
  isolate: (cluster, victim) => partition(cluster, (from, to) => from === victim || to === victim),
  deafen: (cluster, victim) => partition(cluster, (_, to) => to === victim),
  mute: (cluster, victim) => partition(cluster, (from) => from === victim),
  'part from the leader': (cluster, victim) =>
    partition(
      cluster,
      (...ends) => ends.includes(victim) && ends.some(({ name }) => name === cluster.state?.masterNodeId),
    ),
  'cut at random': (cluster) => partition(cluster, () => cluster.scheduler.chance(0.3)),
  flush: (_, via) => via.ask(IndexServiceDefinition, (indices) => indices.flush(FlushRequest.create())),
  merge: (_, via) =>
    via.ask(IndexServiceDefinition, (indices) => indices.forceMerge(ForceMergeRequest.create({ maxSegments: 1 }))),
  drain: (_, victim) => putSettings(victim, { 'index.routing.allocation.exclude._name': victim.name }),
  'change replicas': (cluster, via) =>
    putSettings(via, {
      'index.number_of_replicas': cluster.scheduler.random.between(0, cluster.withRole('data').length),
    }),
  async 'exclude from voting'(cluster, victim) {
    const add = AddVotingExclusionsRequest.create({ nodeNames: [victim.name] });
    const clear = ClearVotingExclusionsRequest.create({ skipWaitForRemoval: true });
    if (cluster.masterNames.length === 1) return;
    await victim.ask(ClusterServiceDefinition, (service) => service.addVotingExclusions(add));
    await victim.ask(ClusterServiceDefinition, (service) => service.clearVotingExclusions(clear));
  },
};

/** Each seed draws its own few kinds, which finds more than having all of them in every run. */
export async function disturb(cluster: Cluster, untilMs: number): Promise<void> {
  const { scheduler } = cluster;
  const { random } = scheduler;
  const kinds = random.shuffled(Object.keys(DISTURBANCES)).slice(0, random.between(2, 8));
  const gapMs = random.pick([300, 1000, 2500]);
  while (scheduler.nowMs < untilMs) {
    const kind = random.pick(kinds);
    const victim = pickVictim(cluster);
    cluster.tell?.(`** ${kind}: ${victim.name}`);
    // A request of an operator's may well fail in all this.
    Promise.resolve(DISTURBANCES[kind](cluster, victim)).catch(() => {});
    await scheduler.sleep(random.exponential(gapMs));
  }
}

export function heal(cluster: Cluster): void {
  cluster.tell?.('** heal');
  cluster.network.heal();
  cluster.network.duplicateChance = 0;
  for (const machine of cluster.machines) {
    machine.start();
    machine.run?.process.resume();
  }
}

export function putSettings(via: Machine, settings: object): Promise<unknown> {
  const request = PutIndexSettingsRequest.create({ settings: JSON.stringify(settings) });
  return via.ask(IndexServiceDefinition, (indices) => indices.putSettings(request));
}

/** Leaders and primaries are the ones worth hurting. */
function pickVictim(cluster: Cluster): Machine {
  const { state, machines, scheduler } = cluster;
  const primaries = [...(state?.indices.values() ?? [])].flatMap(({ shards }) =>
    shards.map(({ copies }) => copies[0].nodeId),
  );
  const { random } = scheduler;
  return cluster.named(random.pick([state?.masterNodeId, random.pick(primaries), undefined])) ?? random.pick(machines);
}

function afterOutage({ scheduler }: Cluster, action: () => void): void {
  scheduler.after(scheduler.random.pick(OUTAGES_MS) * (0.5 + scheduler.random.fraction()), action);
}

function crash(cluster: Cluster, machines: readonly Machine[], how: 'kill' | 'cutPower'): void {
  for (const machine of machines) {
    machine[how]();
    afterOutage(cluster, () => machine.start());
  }
}

function partition(cluster: Cluster, isCut: (from: Machine, to: Machine) => boolean): void {
  const { machines, network, scheduler } = cluster;
  const isNoticed = scheduler.chance(0.6);
  for (const from of machines)
    for (const to of machines) if (isCut(from, to)) network.cut(from.name, to.name, isNoticed);
  scheduler.after(scheduler.random.pick([...OUTAGES_MS, 9000]), () => network.heal());
}
