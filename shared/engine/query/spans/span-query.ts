import type { IntList } from '../../encoding/lists.js';
import type { Leaf } from '../../segment/leaf.js';
import { checkClauseCount } from '../compound/bool.js';
import type { FoundTerm } from '../context.js';
import type { Occurrences } from '../matchers/frequency.js';
import { occurrencesOf } from '../matchers/positional.js';
import type { Scope } from '../parser.js';
import { NOTHING, type Query } from '../query.js';
import { WeightedQuery } from '../weighted.js';
import type { Spans } from './algebra.js';

export interface SpanTerm {
  readonly field: string;
  readonly text: string;
  readonly found: FoundTerm;
  /** Its positions are read, but it adds nothing to the weight. */
  readonly isUnwanted?: boolean;
}

export interface SpanRule {
  /** Undefined if it is not mapped. */
  readonly field: string | undefined;
  readonly notation: string;
  readonly terms: readonly SpanTerm[];
  readonly candidates: Query;
  find(positionsOf: (term: FoundTerm) => IntList): Spans;
}

const NO_SPANS: SpanRule = { field: undefined, notation: 'spanOr([])', terms: [], candidates: NOTHING, find: () => [] };

export function spanQuery(rule: SpanRule, scope: Scope, scoredField = rule.field): Query {
  checkClauseCount(rule.terms.length);
  return scoredField === undefined ? NOTHING : new SpanQuery(scoredField, rule, scope);
}

/** Undefined if it is no span query. */
export function ruleOf(query: Query): SpanRule | undefined {
  if (query instanceof SpanQuery) return query.rule;
  return query === NOTHING ? NO_SPANS : undefined;
}

/** Scored as a phrase of all its distinct terms would be. */
export class SpanQuery extends WeightedQuery {
  constructor(
    field: string,
    readonly rule: SpanRule,
    scope: Scope,
  ) {
    const weighed = rule.terms.filter(({ isUnwanted, found }) => !isUnwanted && found.docFrequency > 0);
    const distinct = new Map(weighed.map((term) => [`${term.field}:${term.text}`, term.found.docFrequency]));
    super(field, [...distinct.values()], scope);
  }

  get boost(): number {
    return this.scope.boost;
  }

  protected occurrences(leaf: Leaf): Occurrences | undefined {
    const { terms, candidates } = this.rule;
    const lanes = new Map(terms.map(({ found }, lane) => [found, lane]));
    const frequency = (positions: readonly IntList[]): number =>
      this.rule
        .find((found) => positions[lanes.get(found) ?? 0])
        .reduce((sum, { looseness }) => Math.fround(sum + 1 / (1 + looseness)), 0);
    return occurrencesOf({ terms, candidates, frequency }, leaf, this.scope.context.shard);
  }

  protected subject(): string {
    return this.rule.notation;
  }
}
