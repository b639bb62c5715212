import type { RankedDoc, ShardQueryResponse } from '#proto/internal/data.js';
import type { Hit } from '#proto/v1/search.js';
import { asPleiadError } from '#shared/errors/error.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { ShardAnswer, ShardReader, ShardRefusal } from '../read/shard-reader.js';
import type { Winner } from './merge-hits.js';
import type { Plan } from './plan.js';

export type Queried = ShardAnswer<ShardQueryResponse>;

export interface Fetched {
  readonly hits: Hit[];
  /** The shards whose hits are left out. */
  readonly refusals: readonly ShardRefusal[];
}

/** Loads the winners, and releases every context. */
export async function fetchHits(
  reader: ShardReader,
  queried: readonly Queried[],
  winners: readonly Winner[],
  { spec, concurrency, timeoutMs, cancellation, caller }: Plan,
): Promise<Fetched> {
  const wanted = queried.map((answer) => ({ answer, docs: [] as RankedDoc[] }));
  for (const { source, doc } of winners) wanted[source].docs.push(doc);

  const call = { timeoutMs, cancellation, caller };
  const refusals: ShardRefusal[] = [];
  const budget = reader.newBudget();
  const loaded = await boundedMap(wanted, concurrency, async ({ answer, docs }): Promise<Hit[]> => {
    const { shard, node, value } = answer;
    if (docs.length === 0 || value.contextId === undefined) {
      release(reader, answer);
      return [];
    }
    try {
      const { hits } = await reader.dataOn(node).fetch({ contextId: value.contextId, docs }, call);
      for (const hit of hits) budget.takeHit(hit);
      return hits;
    } catch (error) {
      // The call may have been cancelled before it reached the node.
      release(reader, answer);
      refusals.push({ shard, node, error: asPleiadError(error) });
      return [];
    }
  });

  const taken = queried.map(() => 0);
  const hits = spec.fetch.explain ? loaded.map((each, source) => withOrigin(each, queried[source])) : loaded;
  return { hits: winners.flatMap(({ source }) => hits[source].at(taken[source]++) ?? []), refusals };
}

/** Statistics are a shard copy's own, so an explanation has to say whose it gives. */
export function withOrigin(hits: readonly Hit[], { shard, node }: Queried): Hit[] {
  return hits.map((hit) => ({ ...hit, shard: shard.shard, node: node.id }));
}

/** Nobody waits for this. If it does not arrive, the context expires. */
export function release(reader: ShardReader, { node, value: { contextId } }: Queried): void {
  if (contextId === undefined) return;
  reader
    .dataOn(node)
    .fetch({ contextId, docs: [] })
    .catch(() => {});
}
