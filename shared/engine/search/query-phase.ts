import type { Json } from '#shared/json/json.js';
import { ShardAggregations } from '../aggregation/shard.js';
import type { ParsedQuery } from '../fetch/hit-part.js';
import { QueryContext, type SearchableShard } from '../query/context.js';
import type { Query } from '../query/query.js';
import { parseQuery } from '../query/registry.js';
import { withinFilter } from '../query/shard-filter.js';
import { chooseRanking } from './choose-ranking.js';
import { HitCounter } from './hit-counter.js';
import { checkWindows } from './limits.js';
import { endingAt, matchAfter, scoringAtLeast, sifted } from './narrowing.js';
import type { RankedDoc } from './ranking.js';
import { rescore } from './rescore.js';
import { forEachLeaf, forEachMatch } from './scan.js';
import type { SearchSpec } from './search-spec.js';
import { type ShardPosition, sliced } from './slice.js';

/** What `checkpoint` throws when the search's time is up. The search then answers with what it has. */
export class OutOfTime extends Error {}

export interface QueryResult {
  /** Exact if it is at most the number that the search tracks. */
  readonly total: number;
  readonly maxScore: number | undefined;
  /** The best `from + size`. */
  readonly ranked: RankedDoc[];
  readonly aggregations: string | undefined;
  readonly timedOut: boolean;
  readonly terminatedEarly: boolean;
}

/** What a shard has to know of its part in a search. */
export interface ShardPart {
  readonly position: ShardPosition;
  /** Set for a page of a scroll. `last` is the last hit that the pages before it had from this shard. */
  readonly page?: { readonly isFirst: boolean; readonly last: RankedDoc | undefined };
}

const ONLY_SHARD: ShardPart = { position: { number: 0, count: 1 } };

interface Narrowed {
  readonly matches: Query;
  readonly hits: Query;
}

/** It lives in the workspace, so only as long as its scope. */
export function parseSearch(shard: SearchableShard, spec: SearchSpec): ParsedQuery {
  const context = new QueryContext(shard);
  const query = parseQuery(boosted(spec.query, shard.boost), context);
  return { context, json: spec.query, query: withinFilter(query, context) };
}

function boosted(query: Json | undefined, boost: number | undefined): Json | undefined {
  return boost === undefined ? query : { bool: { must: query ?? { match_all: {} }, boost } };
}

/** Finds, counts and aggregates one shard's matches. It allocates in the caller's workspace scope. */
export function runQuery(search: ParsedQuery, spec: SearchSpec, part = ONLY_SHARD): QueryResult {
  const { context, query } = search;
  const { shard } = context;
  checkWindows(shard.settings, spec, part.page !== undefined);
  const counter = new HitCounter(spec.trackTotalHits);
  const ranking = chooseRanking(spec, context, counter, part.page?.last);
  const rescoreQueries = spec.rescore.map((each) => parseQuery(each.query, context));
  let { matches, hits } = narrow(search, spec, part);
  const aggregations =
    spec.aggregations === undefined ? undefined : new ShardAggregations(spec.aggregations, shard, query, spec.query);

  let end: number | undefined;
  let ranked: RankedDoc[] | undefined;
  let timedOut = false;
  try {
    if (spec.terminateAfter !== undefined) end = matchAfter(shard, hits, spec.terminateAfter);
    if (end !== undefined) [matches, hits] = [endingAt(matches, end), endingAt(hits, end)];
    // Aggregations need every match and no score, and hits need few matches and their scores. So each has its own pass.
    const countsAlong = aggregations !== undefined && spec.postFilter === undefined;
    if (aggregations !== undefined) aggregate(shard, matches, aggregations, countsAlong ? counter : undefined);
    if (ranking === undefined && !countsAlong) count(shard, hits, counter);
    if (ranking !== undefined)
      forEachLeaf(ranking.order(shard.leaves), hits, (leaf, matcher) => ranking.collect(leaf, matcher));
    ranked = ranking?.finish() ?? [];
    for (const [i, each] of spec.rescore.entries()) ranked = rescore(shard, ranked, each, rescoreQueries[i]);
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    timedOut = true;
  }

  ranked ??= ranking?.finish() ?? [];
  if (spec.rescore.length > 0) ranked = ranked.slice(0, spec.from + spec.size);
  // Groups are ranked by a sort key, even where the search has no sort to show.
  if (spec.collapse !== undefined && spec.sort.length === 0) ranked = ranked.map((doc) => ({ ...doc, sort: [] }));
  return {
    total: counter.total,
    maxScore: spec.sort.length > 0 ? ranking?.maxScore : ranked.at(0)?.score,
    ranked,
    aggregations: aggregations?.finish(),
    timedOut,
    terminatedEarly: end !== undefined,
  };
}

/** What a search aggregates, and what its hits come from. */
function narrow({ context, query }: ParsedQuery, spec: SearchSpec, { position }: ShardPart): Narrowed {
  const { slice, minScore, postFilter } = spec;
  let matches = slice === undefined ? query : sliced(query, slice, context.shard, position);
  if (minScore !== undefined) matches = scoringAtLeast(matches, minScore);
  if (postFilter === undefined) return { matches, hits: matches };
  const filter = parseQuery(postFilter, context);
  return { matches, hits: sifted(matches, (leaf) => filter.matcher(leaf)) };
}

function aggregate(
  shard: SearchableShard,
  query: Query,
  aggregations: ShardAggregations,
  counter: HitCounter | undefined,
): void {
  forEachLeaf(shard.leaves, query, (leaf, matcher) => {
    const collect = aggregations.forLeaf(leaf);
    forEachMatch(shard, leaf, matcher, (window, hits) => {
      counter?.add(shard.workspace.kernels.countBits(hits));
      collect(window, hits);
    });
  });
  counter?.close();
  aggregations.endMatches();
}

function count(shard: SearchableShard, query: Query, counter: HitCounter): void {
  forEachLeaf(shard.leaves, query, (leaf, matcher) => {
    counter.enter(leaf, matcher);
    if (!counter.isCounting) return;
    forEachMatch(shard, leaf, matcher, (_, hits) => {
      counter.add(shard.workspace.kernels.countBits(hits));
      return counter.isCounting;
    });
  });
}
