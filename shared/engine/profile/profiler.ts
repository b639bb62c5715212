// `"profile": true`. Work is done a window at a time, so reading the clock around each call hardly slows a search.
import type { Collector } from '../aggregation/aggregation.js';
import { describe } from '../query/explain.js';
import type { Matcher } from '../query/matchers/matcher.js';
import { NOTHING, type Query } from '../query/query.js';
import { type Timings, TimingTree } from './timings.js';

/** Elasticsearch's names. Clients expect all of them, and those that have no counterpart here stay at 0. */
const QUERY_STAGES = [
  ...['create_weight', 'build_scorer', 'advance', 'match', 'score', 'compute_max_score'],
  ...['next_doc', 'shallow_advance', 'set_min_competitive_score', 'count_weight'],
];
const AGGREGATION_STAGES = ['initialize', 'build_leaf_collector', 'collect', 'build_aggregation', 'reduce'];

/** Times the queries and aggregations of one search on one shard. */
export class Profiler {
  private readonly queries = new TimingTree(QUERY_STAGES);
  private readonly aggregations = new TimingTree(AGGREGATION_STAGES);

  query(type: string, parse: () => Query): Query {
    const [query, timings] = this.queries.build(type, 'create_weight', parse);
    timings.describe = () => describe(query);
    if (query === NOTHING) return query;
    // The query stays the same object, as a span query looks at the class of those within it.
    const matcherIn = timings.timed('build_scorer', query.matcher.bind(query));
    query.matcher = (leaf) => {
      const matcher = matcherIn(leaf);
      return matcher && timedMatcher(matcher, timings);
    };
    return query;
  }

  aggregation(type: string, name: string, make: () => Collector): Collector {
    const [collector, timings] = this.aggregations.build(type, 'initialize', make);
    timings.describe = () => name;
    const collectorIn = timings.timed('build_leaf_collector', collector.forLeaf.bind(collector));
    return {
      schema: collector.schema,
      forLeaf: (leaf) => timings.timed('collect', collectorIn(leaf)),
      partial: timings.timed('build_aggregation', collector.partial.bind(collector)),
    };
  }

  /** A shard's entry in the reply, as JSON, but for its `id`. */
  report(): string {
    const search = { query: this.queries.roots, rewrite_time: 0, collector: [] };
    return JSON.stringify({ searches: [search], aggregations: this.aggregations.roots });
  }
}

function timedMatcher(matcher: Matcher, timings: Timings<string>): Matcher {
  const { cost, countMin, countMax } = matcher;
  return {
    cost,
    countMin,
    countMax,
    nextWindow: timings.timed('advance', matcher.nextWindow.bind(matcher)),
    maxScore: timings.timed('compute_max_score', matcher.maxScore.bind(matcher)),
    narrow: timings.timed('match', matcher.narrow.bind(matcher)),
    score: timings.timed('score', matcher.score.bind(matcher)),
  };
}
