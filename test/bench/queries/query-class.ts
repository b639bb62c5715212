import type { JsonObject } from '#shared/json/json.js';
import type { Corpus, CorpusSource } from '../corpora/corpus.js';
import { Random } from '../random.js';

export interface QueryClass<Doc = unknown> {
  readonly name: string;
  readonly title: string;
  readonly source: CorpusSource<Doc>;
  /** One search body, or nothing if what was drawn from the corpus does not suit. */
  draw(corpus: Corpus<Doc>, random: Random): JsonObject | undefined;
}

/** A class's search bodies, and the index that they go to. */
export interface QuerySet {
  readonly name: string;
  readonly title: string;
  readonly index: string;
  readonly bodies: readonly string[];
}

const DRAWS_PER_QUERY_MAX = 20;

/** Up to `count` distinct search bodies. A small corpus may hold fewer. */
export function drawQueries<Doc>(queryClass: QueryClass<Doc>, corpus: Corpus<Doc>, count: number): string[] {
  const random = new Random(seedOf(queryClass.name));
  const bodies = new Set<string>();
  for (let draws = 0; bodies.size < count && draws < count * DRAWS_PER_QUERY_MAX; draws++) {
    const body = queryClass.draw(corpus, random);
    if (body) bodies.add(JSON.stringify(body));
  }
  // Common words turn up first, and a slow server would meet only those.
  return random.shuffled(bodies);
}

function seedOf(name: string): number {
  return Buffer.from(name).reduce((seed, byte) => (Math.imul(seed, 31) + byte) | 0, 0);
}
