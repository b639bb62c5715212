import type { Bench, Section } from '../bench.js';
import { ensureLoaded } from '../client/bulk.js';
import { encodeSearches, searchRate } from '../client/search.js';
import type { Server } from '../client/server.js';
import { select, type Options } from '../options.js';
import { checkAnswers } from '../queries/check-answers.js';
import { queryClasses } from '../queries/classes.js';
import { drawQueries, type QueryClass, type QuerySet } from '../queries/query-class.js';
import { printTable, progress, summaryCells, summaryHead } from '../report.js';
import { alternate, geometricMean, summarize } from '../rounds.js';

const WARMUP_CLIENTS = 4;
/** A compiler that has seen every class early does not have to undo its work later. */
const WARMUP_PASSES = 4;

export const search: Section = {
  name: 'search',
  async run(bench: Bench): Promise<void> {
    const { options } = bench;
    const servers = await bench.servers();
    const [pleiad, peer] = [servers[0], servers.at(1)];
    const sets: QuerySet[] = [];
    for (const queryClass of select('class', queryClasses, options.classes)) {
      const set = await prepare(bench, servers, queryClass);
      const differs = peer && !(await checkAnswers(pleiad, peer, set));
      sets.push(differs ? { ...set, title: `ANSWERS DIFFER: ${set.title}` } : set);
    }
    if (peer) await warmUp(peer, sets, options.peerWarmupMs);
    await warmUp(pleiad, sets, options.warmupMs);
    for (const clients of options.clients) await race(servers, sets, clients, options);
  },
};

async function prepare(bench: Bench, servers: Server[], queryClass: QueryClass): Promise<QuerySet> {
  const corpus = bench.corpus(queryClass.source);
  for (const server of servers) await ensureLoaded(server, corpus);
  const bodies = drawQueries(queryClass, corpus, bench.options.queries);
  progress(`Drew ${bodies.length} distinct queries: ${queryClass.title}`);
  return { name: queryClass.name, title: queryClass.title, index: corpus.source.name, bodies };
}

async function warmUp(server: Server, sets: QuerySet[], totalMs: number): Promise<void> {
  progress(`Warming ${server.name} for ${totalMs / 1000} s`);
  const durationMs = totalMs / WARMUP_PASSES / sets.length;
  const lists = sets.map(({ index, bodies }) => encodeSearches(server, index, bodies));
  for (let pass = 0; pass < WARMUP_PASSES; pass++) {
    const round = { clients: WARMUP_CLIENTS, durationMs, startAt: pass / WARMUP_PASSES };
    for (const requests of lists) await searchRate(server.url, requests, round);
  }
}

async function race(servers: Server[], sets: QuerySet[], clients: number, options: Options): Promise<void> {
  const title = `Searches a second, ${clients} ${clients === 1 ? 'client' : 'clients'}`;
  progress(title);
  const summaries: number[][] = [];
  for (const { index, bodies } of sets) {
    const contenders = servers.map((server) => ({ url: server.url, requests: encodeSearches(server, index, bodies) }));
    const rounds = await alternate(contenders, options.rounds, ({ url, requests }, round) =>
      searchRate(url, requests, { clients, durationMs: options.roundMs, startAt: round / options.rounds }),
    );
    summaries.push(summarize(rounds));
  }
  const means = summaries[0].map((_, column) => geometricMean(summaries.map((summary) => summary[column])));
  const rows = sets.map((set, at) => [set.title, ...summaryCells(summaries[at])]);
  printTable(title, ['', ...summaryHead(servers)], [...rows, ['geometric mean', ...summaryCells(means)]]);
}
