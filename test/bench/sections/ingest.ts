import type { Bench, Section } from '../bench.js';
import { BULK_CLIENTS, type BulkLoad, bulkRate, withGeneratedIds } from '../client/bulk.js';
import type { Server } from '../client/server.js';
import { accessLog } from '../corpora/access-log.js';
import { BenchFailure } from '../failure.js';
import { printTable, progress, summaryCells, summaryHead } from '../report.js';
import { alternate, summarize } from '../rounds.js';

const WARMUP_SHARE = 0.3;

const PIPELINE = {
  processors: [
    { grok: { field: 'message', patterns: ['%{COMBINEDAPACHELOG}'] } },
    { date: { field: 'timestamp', formats: ['dd/MMM/yyyy:HH:mm:ss Z'] } },
    { convert: { field: 'response', type: 'integer' } },
    { convert: { field: 'bytes', type: 'long' } },
    { remove: { field: ['message', 'timestamp'] } },
  ],
};

const TOTALS = {
  size: 0,
  aggs: {
    bytes: { sum: { field: 'bytes' } },
    last: { max: { field: '@timestamp' } },
    worst: { max: { field: 'response' } },
  },
};

export const ingest: Section = {
  name: 'ingest',
  async run(bench: Bench): Promise<void> {
    const servers = await bench.servers();
    const corpus = bench.corpus(accessLog);
    progress('Bulk load through a pipeline');
    const warmUp = withGeneratedIds(corpus, Math.ceil(corpus.count * WARMUP_SHARE));
    const totals = new Set<string>();
    for (const server of servers) totals.add((await loadThroughPipeline(server, warmUp)).totals);
    if (totals.size > 1) throw new BenchFailure(`The pipelines made different documents: ${[...totals].join(' and ')}`);

    const load = withGeneratedIds(corpus);
    const rounds = await alternate(
      servers,
      bench.options.rounds,
      async (server) => (await loadThroughPipeline(server, load)).rate,
    );
    const row = ['grok, date and convert', ...summaryCells(summarize(rounds))];
    printTable(
      `Bulk load through a pipeline, documents a second, ${BULK_CLIENTS} clients`,
      ['', ...summaryHead(servers)],
      [row],
    );
  },
};

async function loadThroughPipeline(server: Server, load: BulkLoad): Promise<{ rate: number; totals: string }> {
  const settings = { 'index.default_pipeline': await server.putPipeline(load.index, PIPELINE) };
  const rate = await bulkRate(server, { ...load, settings });
  const { aggregations } = await server.call<{ aggregations: Record<string, { value: number }> }>(
    'POST',
    load.index,
    '_search',
    TOTALS,
  );
  await server.delete(load.index);
  return {
    rate,
    totals: Object.keys(TOTALS.aggs)
      .map((name) => `${name} ${aggregations[name].value}`)
      .join(', '),
  };
}
