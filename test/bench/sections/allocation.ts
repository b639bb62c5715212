// Times the allocator on simulated nodes whose recoveries take no time.
import assert from 'node:assert';
import { clusterHealth } from '#shared/cluster/health.js';
import { ModelCluster } from '../../../services/master/testing/model-cluster.js';
import type { Section } from '../bench.js';
import { formatNumber, printTable, progress } from '../report.js';

const NODES = 100;
const COPIES = 10_000;
const ZONES = 4;

export const allocation: Section = {
  name: 'allocation',
  async run(): Promise<void> {
    progress('Allocation');
    const head = ['', 'indices', 'recoveries', 'copies on a node', 'ms'];
    printTable(`The allocator, on ${NODES} simulated nodes`, head, [10, 100, 1000].flatMap(measureSteps));
  },
};

function join(cluster: ModelCluster, ordinal: number): void {
  cluster.join(`node-${ordinal}`, { attributes: new Map([['zone', `zone-${ordinal % ZONES}`]]) });
}

/** Times `change` and every round of allocation after it, under the default throttles, until the cluster is green. */
function measure(cluster: ModelCluster, step: string, change: () => void): string[] {
  const startMs = performance.now();
  change();
  const recoveries = cluster.settle();
  const elapsedMs = performance.now() - startMs;
  assert.equal(clusterHealth(cluster.state.indices.values()).status, 'green');
  const counts = Object.values(cluster.counts());
  const range = `${Math.min(...counts)} to ${Math.max(...counts)}`;
  return [step, String(cluster.state.indices.size), String(recoveries), range, formatNumber(elapsedMs)];
}

function measureSteps(indices: number): string[][] {
  const cluster = new ModelCluster();
  for (let ordinal = 0; ordinal < NODES; ordinal++) join(cluster, ordinal);
  cluster.setCluster({ 'cluster.routing.allocation.awareness.attributes': 'zone' });
  const names = Array.from({ length: indices }, (_, i) => `index-${i}`);
  const loseNode = (): void => {
    cluster.leave('node-0');
    cluster.wait(60_000);
  };
  return [
    measure(cluster, `place ${COPIES} copies`, () => cluster.createIndices(names, COPIES / indices / 2, 1)),
    measure(cluster, 'find nothing to do', () => cluster.commit()),
    measure(cluster, 'replace a lost node', loseNode),
    measure(cluster, 'fill a new node', () => join(cluster, NODES)),
  ];
}
