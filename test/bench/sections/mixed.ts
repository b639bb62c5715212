import { setTimeout as sleep } from 'node:timers/promises';
import type { Bench, Section } from '../bench.js';
import { type BulkLoad, sendBody, withGeneratedIds } from '../client/bulk.js';
import { timeClients } from '../client/connection.js';
import { encodeSearches, searchTimesMs } from '../client/search.js';
import type { Server } from '../client/server.js';
import { logs } from '../corpora/logs.js';
import { text } from '../corpora/text.js';
import { BenchFailure } from '../failure.js';
import { prepareSearches } from '../queries/prepare.js';
import type { QuerySet } from '../queries/query-class.js';
import { warmUp } from '../queries/race.js';
import { Random } from '../random.js';
import { formatNumber, printTable, progress, summaryCells, summaryHead } from '../report.js';
import { alternate, summarize } from '../rounds.js';

const DOCUMENTS_PER_SECOND = 10_000;
const BATCH_DOCUMENTS = 1000;
const ROUND_SECONDS = 8;
/** A server that is this much later than the pace has not taken the same load. */
const LAG_MS_MAX = 2000;

/** Searches an index while the same steady stream of documents goes into it on each server. */
export const mixed: Section = {
  name: 'mixed',
  async run(bench: Bench): Promise<void> {
    const servers = await bench.servers();
    const sets = await prepareSearches(bench, servers);
    await warmUp(servers, sets, bench.options);
    const rows: string[][] = [];
    for (const source of [text, logs]) {
      const bodies = bodiesFor(source.name, sets);
      if (bodies.length === 0) continue;
      progress(`Searches during a load: ${source.name}`);
      const corpus = bench.corpus<unknown>(source);
      const load = withGeneratedIds(
        corpus,
        Math.min(corpus.count, DOCUMENTS_PER_SECOND * ROUND_SECONDS),
        BATCH_DOCUMENTS,
      );
      const rounds = await alternate(servers, bench.options.rounds, (server) => slowestDuring(server, load, bodies));
      rows.push([source.name, ...summaryCells(summarize(rounds), 1)]);
      // It is no longer the corpus that other sections expect.
      for (const server of servers) await server.delete(source.name);
    }
    const title = `Search p99 while ${formatNumber(DOCUMENTS_PER_SECOND)} documents a second are loaded, ms (less is better)`;
    printTable(title, ['', ...summaryHead(servers)], rows);
  },
};

function bodiesFor(index: string, sets: QuerySet[]): string[] {
  return new Random(1).shuffled(sets.filter((set) => set.index === index).flatMap(({ bodies }) => bodies));
}

/** One client's 99th percentile. */
async function slowestDuring(server: Server, load: BulkLoad, bodies: string[]): Promise<number> {
  const requests = encodeSearches(server, load.index, bodies);
  const durationMs = (load.operations / DOCUMENTS_PER_SECOND) * 1000;
  const [timesMs] = await Promise.all([searchTimesMs(server.url, requests, durationMs), sendSteadily(server, load)]);
  await server.call('POST', load.index, '_refresh');
  return timesMs.sort((a, b) => a - b)[Math.floor(timesMs.length * 0.99)];
}

async function sendSteadily(server: Server, load: BulkLoad): Promise<void> {
  await timeClients(server.url, 1, async (connection) => {
    let dueMs = performance.now();
    for (const body of load.bodies) {
      await sleep(Math.max(0, dueMs - performance.now()));
      await sendBody(server, connection, load.index, body);
      dueMs += (BATCH_DOCUMENTS / DOCUMENTS_PER_SECOND) * 1000;
    }
    if (performance.now() > dueMs + LAG_MS_MAX) throw new BenchFailure(`${server.name} fell behind the steady load.`);
  });
}
