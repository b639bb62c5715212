import type { Bench } from '../bench.js';
import { ensureLoaded } from '../client/bulk.js';
import type { Server } from '../client/server.js';
import { select } from '../options.js';
import { progress } from '../report.js';
import { queryClasses } from './classes.js';
import { drawQueries, type QueryClass, type QuerySet } from './query-class.js';

/** The queries of the chosen classes. The servers are given the corpora that they lack. */
export async function prepareSearches(bench: Bench, servers: Server[]): Promise<QuerySet[]> {
  const classes = select('class', queryClasses, bench.options.classes);
  for (const { source } of classes) {
    for (const server of servers) await ensureLoaded(server, bench.corpus(source));
  }
  return classes.map((queryClass) => drawSet(bench, queryClass));
}

export function drawSet(bench: Bench, queryClass: QueryClass): QuerySet {
  const { name, title, source } = queryClass;
  const bodies = drawQueries(queryClass, bench.corpus(source), bench.options.queries);
  progress(`Drew ${bodies.length} distinct queries: ${title}`);
  return { name, title, index: source.name, bodies };
}
