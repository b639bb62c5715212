import { eventually } from '../../harness/eventually.js';
import type { NodeProcess } from '../../harness/node-process.js';
import type { ProcessCluster } from '../../harness/process-cluster.js';
import type { Bench, Section } from '../bench.js';
import { Server } from '../client/server.js';
import { BenchFailure } from '../failure.js';
import { formatNumber, printTable, progress } from '../report.js';
import { median } from '../rounds.js';

const INDEX = 'failover';
const PINNED_TO = 'index.routing.allocation.require._name';
const OUTAGE_MS_MAX = 120_000;

interface Fault {
  readonly title: string;
  readonly victimLeads: boolean;
  readonly strike: (node: NodeProcess) => void | Promise<void>;
}

const FAULTS: readonly Fault[] = [
  { title: 'kill -9 of the primary', victimLeads: false, strike: (node) => node.kill() },
  { title: 'kill -9 of the primary, which also leads', victimLeads: true, strike: (node) => node.kill() },
  { title: 'SIGSTOP of the primary', victimLeads: false, strike: (node) => node.freeze() },
  { title: 'SIGSTOP of the primary, which also leads', victimLeads: true, strike: (node) => node.freeze() },
];

export const failover: Section = {
  name: 'failover',
  async run(bench: Bench): Promise<void> {
    const cluster = await bench.startCluster();
    const server = await Server.connect('Pleiad', new URL(cluster.http.url));
    const rows: string[][] = [];
    for (const fault of FAULTS) {
      progress(`Failover: ${fault.title}`);
      const outages: number[] = [];
      while (outages.length < bench.options.rounds) outages.push(await outageMs(cluster, server, fault));
      rows.push([fault.title, formatNumber(median(outages)), formatNumber(Math.max(...outages))]);
    }
    await cluster.dispose();
    printTable('From a fault to the next acknowledged write, ms', ['', 'median', 'worst'], rows);
  },
};

/** Leaves the cluster whole again. */
async function outageMs(cluster: ProcessCluster, server: Server, fault: Fault): Promise<number> {
  const victim = await chooseVictim(cluster, fault.victimLeads);
  await createWithPrimaryOn(server, victim.name);
  await server.call('PUT', INDEX, '_doc/before', {});

  const startMs = performance.now();
  await fault.strike(victim);
  await eventually(() => server.call('PUT', INDEX, '_doc/after', {}), OUTAGE_MS_MAX);
  const elapsedMs = performance.now() - startMs;

  await victim.kill();
  await server.call('GET', INDEX, '_doc/before');
  await server.delete(INDEX);
  await victim.start();
  await cluster.formed();
  return elapsedMs;
}

async function chooseVictim(cluster: ProcessCluster, leads: boolean): Promise<NodeProcess> {
  const nodes = await cluster.http.ok<{ name: string; master: string }[]>(
    'GET',
    '/_cat/nodes?format=json&h=name,master',
  );
  const victim = nodes.find(({ name, master }) => name !== 'gateway' && (master === '*') === leads);
  if (!victim) throw new BenchFailure(`The cluster has no node to strike: ${JSON.stringify(nodes)}`);
  return cluster.node(victim.name);
}

async function createWithPrimaryOn(server: Server, nodeName: string): Promise<void> {
  await server.create(INDEX, {}, { [PINNED_TO]: nodeName });
  await server.call('PUT', INDEX, '_settings', { [PINNED_TO]: null, 'index.number_of_replicas': 1 });
  await server.awaitGreen(INDEX);
}
