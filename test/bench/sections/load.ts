import type { Bench, Section } from '../bench.js';
import { BULK_CLIENTS, bulkRate, withGeneratedIds, withOwnIds, type BulkLoad } from '../client/bulk.js';
import type { Server } from '../client/server.js';
import type { Corpus, CorpusSource } from '../corpora/corpus.js';
import { logs } from '../corpora/logs.js';
import { text } from '../corpora/text.js';
import { type Options, select } from '../options.js';
import { printTable, progress, summaryCells, summaryHead } from '../report.js';
import { alternate, summarize, type Rounds } from '../rounds.js';

interface Workload {
  readonly name: string;
  readonly title: string;
  readonly source: CorpusSource<unknown>;
  readonly encode: (corpus: Corpus, operations?: number) => BulkLoad;
}

export const workloads: readonly Workload[] = [
  { name: 'updates', title: 'text, own ids, a fifth updates', source: text, encode: withOwnIds },
  { name: 'text', title: 'text, generated ids', source: text, encode: withGeneratedIds },
  { name: 'logs', title: 'logs, generated ids', source: logs, encode: withGeneratedIds },
];

const WARMUP_SHARE = 0.3;

export const load: Section = {
  name: 'load',
  async run(bench: Bench): Promise<void> {
    const servers = await bench.servers();
    const rows: string[][] = [];
    for (const workload of select('workload', workloads, bench.options.workloads)) {
      rows.push(await raceLoads(bench, servers, workload));
    }
    printTable(`Bulk load, documents a second, ${BULK_CLIENTS} clients`, ['', ...summaryHead(servers)], rows);
  },
};

/** Returns the workload's row of a table. */
export async function raceLoads(bench: Bench, servers: Server[], workload: Workload): Promise<string[]> {
  progress(`Bulk load: ${workload.title}`);
  const corpus = bench.corpus(workload.source);
  await warmUp(servers, workload.encode(corpus, Math.ceil(corpus.count * WARMUP_SHARE)), bench.options);
  const rounds = await race(servers, workload.encode(corpus), bench.options.rounds, corpus.source.name);
  return [workload.title, ...summaryCells(summarize(rounds))];
}

/** The workloads share the time of a warm-up. */
async function warmUp(servers: Server[], bulkLoad: BulkLoad, { warmupMs, peerWarmupMs }: Options): Promise<void> {
  for (const server of servers) {
    const endMs = performance.now() + (server === servers[0] ? warmupMs : peerWarmupMs) / workloads.length;
    do {
      await bulkRate(server, bulkLoad);
      await server.delete(bulkLoad.index);
    } while (performance.now() < endMs);
  }
}

/** No round leaves merges running into the next. The last one leaves the index that later sections search. */
function race(servers: Server[], bulkLoad: BulkLoad, rounds: number, searchedIndex: string): Promise<Rounds> {
  return alternate(servers, rounds, async (server, round) => {
    const rate = await bulkRate(server, bulkLoad);
    if (round === rounds - 1 && bulkLoad.index === searchedIndex) await server.settle(bulkLoad.index);
    else await server.delete(bulkLoad.index);
    return rate;
  });
}
