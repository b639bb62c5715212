import { encodeFloat } from '#shared/json/float.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { describe, explainEach } from '../explain.js';
import { BestOf } from '../matchers/best-of.js';
import { objectQuery } from '../parser.js';
import type { Query } from '../query.js';
import { booleanQuery, checkClauseCount, describeClause, someMatchers } from './bool.js';

export const disMax = objectQuery((options, scope) => {
  const queries = options.list('queries').map((clause) => scope.parse(clause));
  if (options.value('queries') === undefined) options.missing('queries');
  return bestOf(queries, readTieBreaker(options) ?? 0);
});

export function readTieBreaker(options: ObjectReader): number | undefined {
  const tieBreaker = options.number('tie_breaker');
  if (tieBreaker !== undefined && (tieBreaker < 0 || tieBreaker > 1))
    throw options.error('[tie_breaker] must be in [0, 1]');
  return tieBreaker && Math.fround(tieBreaker);
}

export function bestOf(queries: readonly Query[], tieBreaker: number): Query {
  if (tieBreaker === 1) return booleanQuery({ should: queries });
  checkClauseCount(queries.length);
  const tie = (): string => encodeFloat(tieBreaker);
  return {
    matcher(leaf) {
      const matchers = someMatchers(queries, leaf);
      return matchers.length > 1 ? new BestOf(leaf.segment.workspace, matchers, tieBreaker) : matchers.at(0);
    },
    describe: () =>
      queries.length === 1
        ? describe(queries[0])
        : `(${queries.map(describeClause).join(' | ')})${tieBreaker === 0 ? '' : `~${tie()}`}`,
    explain: (leaf, doc) => ({
      description: tieBreaker === 0 ? 'max of:' : `max plus ${tie()} times others of:`,
      details: explainEach(queries, leaf, doc),
    }),
  };
}
