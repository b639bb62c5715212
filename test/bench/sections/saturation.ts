import type { HttpClient } from '../../harness/http-client.js';
import type { Bench, Section } from '../bench.js';
import { sendBodies, withGeneratedIds } from '../client/bulk.js';
import { Server } from '../client/server.js';
import { logs } from '../corpora/logs.js';
import { BenchFailure } from '../failure.js';
import { formatNumber, printTable, progress } from '../report.js';

const CLIENTS = 8;
const LAYOUT = { 'index.number_of_shards': 3, 'index.number_of_replicas': 1 };

/** Loads a cluster as hard as the machine allows. Its fault detection must not take a busy node for a dead one. */
export const saturation: Section = {
  name: 'saturation',
  async run(bench: Bench): Promise<void> {
    progress('Saturation');
    const load = withGeneratedIds(bench.corpus(logs));
    const cluster = await bench.startCluster();
    const server = await Server.connect('Pleiad', new URL(cluster.http.url));
    await server.create(load.index, load.mappings, LAYOUT);
    await cluster.http.ok('GET', '/_cluster/health?wait_for_status=green&wait_for_no_relocating_shards=true');

    const versionBefore = await stateVersion(cluster.http);
    const startMs = performance.now();
    for (let round = 0; round < bench.options.rounds; round++) await sendBodies(server, load, CLIENTS);
    const seconds = (performance.now() - startMs) / 1000;
    // The load itself changes nothing in the state, while an election, a dropped node or a failed copy would.
    const changes = (await stateVersion(cluster.http)) - versionBefore;
    await cluster.dispose();

    printTable(
      `Logs into 3 shards with a replica each, on 3 nodes, ${CLIENTS} clients`,
      ['', 'Pleiad'],
      [
        ['documents a second', formatNumber((bench.options.rounds * load.operations) / seconds)],
        ['changes of the cluster state', formatNumber(changes)],
      ],
    );
    if (changes > 0) throw new BenchFailure(`The load disturbed the cluster:\n${cluster.warnings().join('\n')}`);
  },
};

async function stateVersion(http: HttpClient): Promise<number> {
  return (await http.ok<{ version: number }>('GET', '/_cluster/state/version')).version;
}
