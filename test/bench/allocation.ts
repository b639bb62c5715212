// Times the allocator on simulated nodes whose recoveries take no time: `node dist/test/bench/allocation.js`.
import assert from 'node:assert';
import Table from 'cli-table3';
import { clusterHealth } from '#shared/cluster/health.js';
import { ModelCluster } from '../../services/master/testing/model-cluster.js';

const NODES = 100;
const COPIES = 10_000;
const ZONES = 4;

const table = new Table({
  head: ['Indices', 'Step', 'Recoveries', 'Copies on a node', 'Time (ms)', 'CPU (ms)'],
  style: { head: [], border: [], compact: true },
});

function join(cluster: ModelCluster, ordinal: number): void {
  cluster.join(`node-${ordinal}`, { attributes: new Map([['zone', `zone-${ordinal % ZONES}`]]) });
}

/** Times `change` and every round of allocation after it, under the default throttles, until the cluster is green. */
function measure(cluster: ModelCluster, step: string, change: () => void): void {
  const startMs = performance.now();
  const startCpu = process.cpuUsage();
  change();
  const recoveries = cluster.settle();
  const elapsedMs = Math.round(performance.now() - startMs);
  const { user, system } = process.cpuUsage(startCpu);
  assert.equal(clusterHealth(cluster.state.indices.values()).status, 'green');
  const counts = Object.values(cluster.counts());
  const range = `${Math.min(...counts)} to ${Math.max(...counts)}`;
  table.push([cluster.state.indices.size, step, recoveries, range, elapsedMs, Math.round((user + system) / 1000)]);
}

for (const indices of [10, 100, 1000]) {
  const cluster = new ModelCluster();
  for (let ordinal = 0; ordinal < NODES; ordinal++) join(cluster, ordinal);
  cluster.setCluster({ 'cluster.routing.allocation.awareness.attributes': 'zone' });
  const names = Array.from({ length: indices }, (_, i) => `index-${i}`);

  measure(cluster, `place ${COPIES} copies`, () => cluster.createIndices(names, COPIES / indices / 2, 1));
  measure(cluster, 'find nothing to do', () => cluster.commit());
  measure(cluster, 'replace a lost node', () => {
    cluster.leave('node-0');
    cluster.wait(60_000);
  });
  measure(cluster, 'fill a new node', () => join(cluster, NODES));
}
console.log(table.toString());
