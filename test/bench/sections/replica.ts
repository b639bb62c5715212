import type { Bench, Section } from '../bench.js';
import { BULK_CLIENTS, withGeneratedIds } from '../client/bulk.js';
import { Server } from '../client/server.js';
import { logs } from '../corpora/logs.js';
import { text } from '../corpora/text.js';
import { printTable, summaryHead } from '../report.js';
import { raceLoads } from './load.js';

const EVERY_ROLE = 'gateway,coordinator,master,data,ingest';

export const replica: Section = {
  name: 'replica',
  async run(bench: Bench): Promise<void> {
    const cluster = await bench.startCluster({ a: EVERY_ROLE, b: EVERY_ROLE });
    const servers = [await Server.connect('Pleiad', new URL(cluster.http.url))];
    const { peerClusterUrl } = bench.options;
    if (peerClusterUrl) servers.push(await bench.connect('peer', peerClusterUrl));
    const rows: string[][] = [];
    for (const source of [text, logs]) {
      const encode: typeof withGeneratedIds = (...given) => ({
        ...withGeneratedIds(...given),
        index: `${source.name}-replicated`,
        settings: { 'index.number_of_replicas': 1 },
      });
      rows.push(await raceLoads(bench, servers, { name: source.name, title: source.name, source, encode }));
    }
    await cluster.dispose();
    const title = `Bulk load into two nodes with a replica, documents a second, ${BULK_CLIENTS} clients`;
    printTable(title, ['', ...summaryHead(servers)], rows);
  },
};
