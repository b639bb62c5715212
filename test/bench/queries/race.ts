import { encodeSearches, searchRate } from '../client/search.js';
import type { Server } from '../client/server.js';
import type { Options } from '../options.js';
import { printTable, progress, summaryCells, summaryHead } from '../report.js';
import { alternate, geometricMean, summarize } from '../rounds.js';
import { checkAnswers } from './check-answers.js';
import type { QuerySet } from './query-class.js';

const WARMUP_CLIENTS = 4;
/** A compiler that has seen every class early does not have to undo its work later. */
const WARMUP_PASSES = 4;

const warmed = new WeakSet<Server>();

/** Compares the servers' answers, warms them, and prints a table for each number of clients. */
export async function raceSearches(
  title: string,
  servers: Server[],
  drawn: QuerySet[],
  options: Options,
): Promise<void> {
  const [pleiad, peer] = [servers[0], servers.at(1)];
  const sets: QuerySet[] = [];
  for (const set of drawn) {
    const differs = peer && !(await checkAnswers(pleiad, peer, set));
    sets.push(differs ? { ...set, title: `ANSWERS DIFFER: ${set.title}` } : set);
  }
  await warmUp(servers, sets, options);
  for (const clients of options.clients) {
    await race(`${title}, ${clients} ${clients === 1 ? 'client' : 'clients'}`, servers, sets, clients, options);
  }
}

/** The peer's long warm-up is for its compiler, so it is needed once a run. */
export async function warmUp(servers: Server[], sets: QuerySet[], options: Options): Promise<void> {
  for (const server of servers.toReversed()) {
    const totalMs = server === servers[0] || warmed.has(server) ? options.warmupMs : options.peerWarmupMs;
    progress(`Warming ${server.name} for ${totalMs / 1000} s`);
    const durationMs = totalMs / WARMUP_PASSES / sets.length;
    const lists = sets.map(({ index, bodies }) => encodeSearches(server, index, bodies));
    for (let pass = 0; pass < WARMUP_PASSES; pass++) {
      const round = { clients: WARMUP_CLIENTS, durationMs, startAt: pass / WARMUP_PASSES };
      for (const requests of lists) await searchRate(server.url, requests, round);
    }
    warmed.add(server);
  }
}

async function race(
  title: string,
  servers: Server[],
  sets: QuerySet[],
  clients: number,
  options: Options,
): Promise<void> {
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
