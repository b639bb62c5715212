import { readFileSync } from 'node:fs';
import { eventually } from '../../harness/eventually.js';
import type { NodeProcess } from '../../harness/node-process.js';
import type { Bench, Section } from '../bench.js';
import { type BulkLoad, bulkRate, ofDocuments, withGeneratedIds } from '../client/bulk.js';
import { SEARCH_ENDPOINT } from '../client/search.js';
import { Server } from '../client/server.js';
import { logs } from '../corpora/logs.js';
import { logClasses, lookupClasses } from '../queries/log-classes.js';
import { drawSet } from '../queries/prepare.js';
import { raceSearches } from '../queries/race.js';
import { formatNumber, printTable, progress } from '../report.js';
import { diskBytes } from '../resources.js';

const GROWTH = 10;
const INDEX = 'logs-large';

interface Loaded {
  readonly node: NodeProcess;
  readonly server: Server;
  readonly seconds: number;
  readonly diskMb: number;
}

/** The logs at ten times their size, on a node that is told it has 1 GB. */
export const scale: Section = {
  name: 'scale',
  onRequest: true,
  async run(bench: Bench): Promise<void> {
    const small = await loadNewNode(bench, withGeneratedIds(bench.corpus(logs)));
    await small.node.dispose();
    progress('Making the large corpus');
    const load = ofDocuments(INDEX, logs.mappings, logs.generate(bench.options.fraction * GROWTH));
    const large = await loadNewNode(bench, load);
    const rows = [
      growthRow('load, seconds', small.seconds, large.seconds),
      growthRow('disk, MB', small.diskMb, large.diskMb),
    ];
    if (bench.peer) rows.push(...(await loadPeer(bench.peer, load)));

    const sets = [...logClasses, ...lookupClasses].map((queryClass) => ({
      ...drawSet(bench, queryClass),
      index: INDEX,
    }));
    const title = `Searches a second in ${formatNumber(load.operations)} log lines`;
    await raceSearches(title, bench.withPeer(large.server), sets, bench.options);
    rows.push(largeRow('peak resident, MB', peakResidentBytes(large.node) / 1e6));
    rows.push(largeRow('from a restart to a search, seconds', await restartSeconds(large, sets[0].bodies[0])));
    await large.node.dispose();
    await bench.peer?.delete(INDEX);
    printTable('Ten times the logs', ['', 'once', 'ten times', 'growth'], rows);
  },
};

async function loadNewNode(bench: Bench, load: BulkLoad): Promise<Loaded> {
  progress(`Loading ${formatNumber(load.operations)} lines`);
  const node = await bench.startNode({ 'node.ballast.size': '0b', 'node.memory.size': '1gb' });
  const server = await Server.connect('Pleiad', new URL(node.url));
  const seconds = load.operations / (await bulkRate(server, load));
  await server.settle(load.index);
  return { node, server, seconds, diskMb: diskBytes(node) / 1e6 };
}

async function loadPeer(peer: Server, load: BulkLoad): Promise<string[][]> {
  progress('Loading the peer');
  const seconds = load.operations / (await bulkRate(peer, load));
  await peer.settle(INDEX);
  const diskMb = (await peer.storeBytes(INDEX)) / 1e6;
  return [largeRow("the peer's load, seconds", seconds), largeRow("the peer's disk, MB", diskMb)];
}

/** Linux keeps the mark, so no peak slips between samples. */
function peakResidentBytes({ pid }: NodeProcess): number {
  return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) * 1024;
}

async function restartSeconds({ node, server }: Loaded, body: string): Promise<number> {
  await node.kill();
  const startMs = performance.now();
  await node.start();
  await eventually(() => server.call('POST', INDEX, SEARCH_ENDPOINT, body));
  return (performance.now() - startMs) / 1000;
}

function growthRow(title: string, small: number, large: number): string[] {
  return [title, formatNumber(small, 1), formatNumber(large, 1), `${(large / small).toFixed(1)}x`];
}

function largeRow(title: string, value: number): string[] {
  return [title, '', formatNumber(value, 1), ''];
}
