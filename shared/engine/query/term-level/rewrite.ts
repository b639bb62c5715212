// How a query that stands for many terms is scored.
import { illegalArgument } from '#shared/errors/common.js';
import type { FieldType } from '../../mapping/field-type.js';
import { booleanQuery, checkClauseCount, CLAUSES_MAX } from '../compound/bool.js';
import type { QueryContext } from '../context.js';
import { boosted, type Scope } from '../parser.js';
import { constantQuery, type Query, withBoost } from '../query.js';
import { multiTermQuery, type TermWalk } from './multi-term.js';
import { ScoredTerms } from './scored-terms.js';
import { constantTermQuery } from './term.js';

export interface Rewrite {
  /** One score for all; a term's closeness; BM25; or BM25 as if each term were as common as the commonest. */
  readonly scoring: 'constant' | 'closeness' | 'own' | 'blended';
  /** Only so many of the closest terms count. */
  readonly size?: number;
}

/** A set of terms, known by a rule. */
export interface TermPattern {
  readonly walk: TermWalk;
  /** In Lucene's notation, without the field. */
  readonly notation: string;
  /** Equal for patterns that take the same terms. */
  readonly key: string;
  /** Set if it takes just the terms that start with this. */
  readonly start?: string;
  /** Set if the walk tells how close each term is. */
  readonly isRanked?: boolean;
  readonly matches: (term: string) => boolean;
}

/** A query that can tell which terms it stands for. */
export interface PatternQuery extends Query {
  readonly source?: { readonly field: FieldType; readonly pattern: TermPattern; readonly size: number | undefined };
}

export interface Expansion {
  readonly term: Buffer;
  readonly closeness: number;
}

const CONSTANT: Rewrite = { scoring: 'constant' };
const TOP_TERMS = { '': 'own', boost_: 'closeness', blended_freqs_: 'blended' } as const;

export function parseRewrite(name: string | undefined): Rewrite | undefined {
  if (name === undefined) return undefined;
  if (name === 'constant_score' || name === 'constant_score_boolean') return CONSTANT;
  if (name === 'scoring_boolean') return { scoring: 'own' };
  const [, kind, size] = /^top_terms_(|boost_|blended_freqs_)(\d+)$/.exec(name) ?? [];
  if (size === undefined) throw illegalArgument(`Failed to parse rewrite_method [${name}]`);
  return { scoring: TOP_TERMS[kind as keyof typeof TOP_TERMS], size: Number(size) };
}

export function patternQuery(field: FieldType, pattern: TermPattern, scope: Scope, rewrite = CONSTANT): PatternQuery {
  const source = { field, pattern, size: rewrite.size };
  const { context, boost } = scope;
  context.reserve(1);
  const notation = (): string => `${field.name}:${pattern.notation}`;
  if (rewrite.scoring === 'constant' || rewrite.scoring === 'closeness') {
    context.notes?.push({ kind: 'pattern', field: field.name, matches: pattern.matches, boost });
  }
  if (rewrite.scoring === 'constant') {
    const any = multiTermQuery(field.name, pattern.walk, scope, () => pattern.key);
    return { source, ...constantQuery(boost, (_, leaf) => any.matcher(leaf), notation) };
  }
  const size = rewrite.size === undefined ? CLAUSES_MAX + 1 : Math.min(rewrite.size, CLAUSES_MAX);
  const expansions = expand(field.name, pattern, size, context);
  checkClauseCount(expansions.length);
  const found = expansions.map(({ term }) => context.find(field.name, term));
  const commonest = Math.max(...found.map(({ docFrequency }) => docFrequency));
  const should = expansions.map(({ term, closeness }, i) => {
    const own = boosted(scope, Math.max(0, closeness));
    if (rewrite.scoring === 'closeness') return constantTermQuery(field.name, found[i], own.boost);
    return new ScoredTerms(
      field,
      [term],
      [found[i]],
      rewrite.scoring === 'own' ? found[i].docFrequency : commonest,
      own,
    );
  });
  return { source, ...booleanQuery({ should }), describe: () => withBoost(notation(), boost) };
}

/** The `size` closest terms of the shard. Of equally close ones, the first in order. */
export function expand(
  field: string,
  { walk, isRanked }: TermPattern,
  size: number,
  { shard }: QueryContext,
): Expansion[] {
  let best: Expansion[] = [];
  const trim = (): void => {
    best.sort((a, b) => b.closeness - a.closeness || a.term.compare(b.term));
    best = best.filter(({ term }, i) => i === 0 || !term.equals(best[i - 1].term)).slice(0, size);
  };
  for (const { segment } of shard.leaves) {
    const cursor = segment.terms(field)?.cursor();
    if (cursor === undefined) continue;
    let taken = 0;
    walk(cursor, (closeness = 1) => {
      if (best.push({ term: cursor.term(), closeness }) > 4 * CLAUSES_MAX) trim();
      return isRanked === true || ++taken < size;
    });
  }
  trim();
  return best;
}
