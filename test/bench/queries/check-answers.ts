import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { JsonObject } from '#shared/json/json.js';
import { SEARCH_ENDPOINT } from '../client/search.js';
import type { Server } from '../client/server.js';
import { CACHE_FOLDER } from '../corpora/corpus.js';
import { BenchFailure, reportFailure } from '../failure.js';
import { progress } from '../report.js';
import { disagreement, type SearchReply } from './agreement.js';
import type { QuerySet } from './query-class.js';

const COMPARED_QUERIES = 50;

/**
 * Whether both servers answer a sample of the queries alike. A difference fails the run but does not end it, so that
 * one run names every class that differs.
 */
export async function checkAnswers(pleiad: Server, peer: Server, set: QuerySet): Promise<boolean> {
  const sample = set.bodies.slice(0, COMPARED_QUERIES);
  let matches = 0;
  for (const body of sample) {
    const request = JSON.parse(body) as JsonObject;
    const ours = await pleiad.call<SearchReply>('POST', set.index, SEARCH_ENDPOINT, request);
    const theirs = await peer.call<SearchReply>('POST', set.index, SEARCH_ENDPOINT, request);
    const difference = disagreement(ours, theirs);
    if (difference) {
      const path = join(CACHE_FOLDER, `difference-${set.name}.json`);
      writeFileSync(path, JSON.stringify({ request, pleiad: ours, peer: theirs }, null, 2));
      const lines = [`ANSWERS DIFFER (Pleiad's against the peer's): ${difference}`, body, `Both are in ${path}.`];
      reportFailure(new BenchFailure(lines.join('\n')));
      return false;
    }
    matches += ours.hits.total.value;
  }
  if (matches === 0) throw new BenchFailure(`No query of [${set.title}] matches anything, so none can be compared.`);
  progress(`The answers to ${sample.length} queries agree: ${set.title}`);
  return true;
}
