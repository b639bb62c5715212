import { aggregationParsers } from '#shared/engine/aggregation/registry.js';
import { queryParsers } from '#shared/engine/query/registry.js';
import type { JsonObject } from '#shared/json/json.js';
import { Random } from '../bench/random.js';
import { ARRANGEMENTS, BUCKETS, METRICS, TOP_BUCKETS } from './aggregations.js';
import type { Corpus } from './corpus.js';
import { Draw, type Generator } from './draw.js';
import { COMPOUND_QUERIES, LEAF_QUERIES } from './queries.js';

/** Registered types that OpenSearch does not have in this form, or computes by another method. */
const PEER_LACKS = ['knn', 'variable_width_histogram'];
/** The peer scores these by each shard's own statistics, in part, even when it is asked for global ones. */
const LOCALLY_SCORED = /phrase|"(fuzzy|fuzziness|cross_fields|has_child|has_parent|span_\w+)"/;
/** Under these, the peer's figures contradict its own, and change from run to run. */
const UNSOUND_PARENTS = ['rare_terms', 'adjacency_matrix'];
const HITS = 15;
const QUERY_TYPES = [...queryParsers.keys()];
const AGGREGATION_TYPES = [...aggregationParsers.keys()];

export interface Case {
  readonly body: JsonObject;
  readonly searchType: string;
  /** The types of query and aggregation that it uses. */
  readonly types: ReadonlySet<string>;
}

/** The registered types for which there is no generator. */
export function uncoveredTypes(): string[] {
  const uncovered = (types: readonly string[], tables: object): string[] => types.filter((type) => !(type in tables));
  return [
    ...uncovered(QUERY_TYPES, { ...LEAF_QUERIES, ...COMPOUND_QUERIES }),
    ...uncovered(AGGREGATION_TYPES, { ...METRICS, ...BUCKETS, ...TOP_BUCKETS, ...ARRANGEMENTS }),
  ].filter((type) => !PEER_LACKS.includes(type));
}

/** A case depends on its number alone, so one that differs can be run again by itself. */
export function caseOf(number: number, corpus: Corpus): Case {
  const types = new Set<string>();
  const choose = (
    draw: Draw,
    generators: Record<string, Generator>,
    registered: readonly string[],
  ): [string, JsonObject] => {
    const type = draw.random.pick(Object.keys(generators).filter((name) => registered.includes(name)));
    types.add(type);
    return [type, generators[type](draw)];
  };
  let compoundsLeft = 2;
  const query = (draw: Draw): JsonObject => {
    const isCompound = draw.random.fraction() < 0.25 && compoundsLeft-- > 0;
    return Object.fromEntries([choose(draw, isCompound ? COMPOUND_QUERIES : LEAF_QUERIES, QUERY_TYPES)]);
  };
  const draw = new Draw(new Random(number), corpus, query);

  const aggregations = (depth: number): JsonObject => {
    const generators = draw.pick(
      METRICS,
      ...(depth < 2 ? [BUCKETS] : []),
      ...(depth === 0 ? [BUCKETS, ARRANGEMENTS, TOP_BUCKETS] : []),
    );
    const [type, body] = choose(draw, generators, AGGREGATION_TYPES);
    if (generators === ARRANGEMENTS) return body;
    // The peer trims inner buckets each time that it widens the interval, so under that type come only metrics.
    const nextDepth = type === 'auto_date_histogram' ? 2 : depth + 1;
    const isLeaf = generators === METRICS || UNSOUND_PARENTS.includes(type);
    return {
      [type]: {
        [type]: body,
        aggs: isLeaf ? undefined : (type.endsWith('sampler') || draw.maybe(true)) && aggregations(nextDepth),
      },
    };
  };

  const body = {
    query: draw.inner(),
    size: HITS,
    track_total_hits: true,
    _source: false,
    sort: draw.pick(undefined, undefined, sortOf(draw)),
  };
  const aggs = draw.maybe(true) && aggregations(0);
  const isGlobal = draw.random.fraction() < 0.1 && !LOCALLY_SCORED.test(JSON.stringify(body));
  return { body: { ...body, aggs }, types, searchType: isGlobal ? 'dfs_query_then_fetch' : 'query_then_fetch' };
}

function sortOf(draw: Draw): JsonObject[] {
  const order = draw.pick('asc', 'desc');
  const first = draw.pick<JsonObject>(
    { price: { order, missing: draw.maybe<string | number>('_first', 12) } },
    { sizes: { order, mode: draw.pick('min', 'max', 'sum', 'avg', 'median'), missing: 0 } },
    { tags: { order } },
    { when: { order, missing: 0 } },
    { _geo_distance: { place: { ...draw.entry.place, lon: 10.00007 }, order, unit: 'km' } },
    { 'reviews.stars': { order, missing: 0, mode: 'sum', nested: { path: 'reviews' } } },
  );
  return [first, { n: 'asc' }];
}
