import { illegalArgument } from '#shared/errors/common.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import { ShardAggregations } from '../aggregation/shard.js';
import type { ParsedQuery } from '../fetch/hit-part.js';
import { QueryContext, type SearchableShard } from '../query/context.js';
import type { Query } from '../query/query.js';
import { parseQuery } from '../query/registry.js';
import { resolveKey } from '../sort/resolve-key.js';
import { HitCounter } from './hit-counter.js';
import type { RankedDoc } from './ranking.js';
import { forEachLeaf, forEachMatch } from './scan.js';
import type { SearchSpec } from './search-spec.js';
import { TopScores } from './top-scores.js';
import { TopSorted } from './top-sorted.js';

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
}

/** It lives in the workspace, so only as long as its scope. */
export function parseSearch(shard: SearchableShard, spec: SearchSpec): ParsedQuery {
  const context = new QueryContext(shard);
  return { context, query: parseQuery(spec.query, context) };
}

/** Finds, counts and aggregates one shard's matches. It allocates in the caller's workspace scope. */
export function runQuery({ context, query }: ParsedQuery, spec: SearchSpec): QueryResult {
  const { shard } = context;
  checkResultWindow(shard, spec);
  const counter = new HitCounter(spec.trackTotalHits);
  const ranking = rankingFor(spec, context, counter);
  const aggregations =
    spec.aggregations === undefined ? undefined : new ShardAggregations(spec.aggregations, shard, query);

  let timedOut = false;
  try {
    // Aggregations need every match and no score, and hits need few matches and their scores. So each has its own pass.
    if (aggregations !== undefined) aggregate(shard, query, aggregations, counter);
    else if (ranking === undefined) count(shard, query, counter);
    if (ranking !== undefined)
      forEachLeaf(ranking.order(shard.leaves), query, (leaf, matcher) => ranking.collect(leaf, matcher));
  } catch (error) {
    if (!(error instanceof OutOfTime)) throw error;
    timedOut = true;
  }

  const ranked = ranking?.finish() ?? [];
  const maxScore = ranking instanceof TopSorted ? ranking.maxScore : ranked.at(0)?.score;
  return { total: counter.total, maxScore, ranked, aggregations: aggregations?.finish(), timedOut };
}

function checkResultWindow({ settings }: SearchableShard, { from, size }: SearchSpec): void {
  const limit = settings.get(shardSettings.resultWindowMax);
  if (from + size <= limit) return;
  const problem = `Result window is too large, from + size must be less than or equal to: [${limit}] but was [${from + size}]`;
  throw illegalArgument(
    `${problem}. This limit can be set by changing the [${shardSettings.resultWindowMax.key}] index level setting.`,
  );
}

function rankingFor(spec: SearchSpec, context: QueryContext, counter: HitCounter): TopScores | TopSorted | undefined {
  const keys = spec.sort.map((sort) => resolveKey(sort, context));
  if (spec.size === 0) return undefined;
  const wanted = spec.from + spec.size;
  if (keys.length === 0) return new TopScores(context.shard, wanted, counter);
  return new TopSorted(context.shard, wanted, counter, keys, spec.trackScores);
}

function aggregate(shard: SearchableShard, query: Query, aggregations: ShardAggregations, counter: HitCounter): void {
  forEachLeaf(shard.leaves, query, (leaf, matcher) => {
    const collect = aggregations.forLeaf(leaf);
    forEachMatch(shard, leaf, matcher, (window, hits) => {
      counter.add(shard.workspace.kernels.countBits(hits));
      collect(window, hits);
    });
  });
  counter.close();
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
