import { PleiadError } from '#shared/errors/error.js';
import type { Leaf } from '../../segment/leaf.js';
import { describe, explainEach, fact } from '../explain.js';
import { Conjunction } from '../matchers/conjunction.js';
import { Disjunction } from '../matchers/disjunction.js';
import type { Filter, Matcher } from '../matchers/matcher.js';
import { Exclusion, Optional } from '../matchers/optional.js';
import { objectQuery } from '../parser.js';
import { everything, type Explanation, type Query } from '../query.js';
import { minimumShouldMatch } from './minimum-should-match.js';

export const CLAUSES_MAX = 1024;

export interface Clauses {
  readonly must?: readonly Query[];
  readonly filter?: readonly Query[];
  readonly should?: readonly Query[];
  readonly mustNot?: readonly Query[];
  /** How many of `should` must match. Where nothing else is required, one must anyway. */
  readonly shouldMin?: number;
}

export const bool = objectQuery((options, scope) => {
  const parse = (occur: string): Query[] => options.list(occur).map((clause) => scope.parse(clause));
  const [must, filter, should] = ['must', 'filter', 'should'].map(parse);
  const mustNot = scope.context.unnoted(() => parse('must_not'));
  const shouldMin = minimumShouldMatch(options.string('minimum_should_match'), should.length);
  const isPureNegative = must.length + filter.length + should.length === 0;
  const adjustsPureNegative = options.boolean('adjust_pure_negative') ?? true;
  if (isPureNegative && mustNot.length === 0) return everything(scope.boost);
  if (isPureNegative && adjustsPureNegative) filter.push(everything(0));
  return booleanQuery({ must, filter, should, mustNot, shouldMin });
});

export function booleanQuery({ must = [], filter = [], should = [], mustNot = [], shouldMin = 0 }: Clauses): Query {
  checkClauseCount(must.length + filter.length + should.length + mustNot.length);
  const required = Math.max(shouldMin, must.length + filter.length === 0 ? 1 : 0);
  const clauses = { must, filter, should, mustNot, shouldMin: required };
  return {
    matcher: (leaf) => booleanMatcher(leaf, clauses),
    describe: () => describeClauses(clauses, shouldMin),
    explain: (leaf, doc) => ({
      description: 'sum of:',
      details: [...explainEach([...must, ...should], leaf, doc), ...filter.map(explainFilter)],
    }),
  };
}

function describeClauses({ must, filter, should, mustNot }: Required<Clauses>, shouldMin: number): string {
  const marked = (mark: string, queries: readonly Query[]): string[] =>
    queries.map((query) => mark + describeClause(query));
  const text = [...marked('+', must), ...marked('-', mustNot), ...marked('', should), ...marked('#', filter)].join(' ');
  return shouldMin > 0 ? `(${text})~${shouldMin}` : text;
}

/** In brackets if it is itself a list of clauses. */
export function describeClause(query: Query): string {
  const text = describe(query);
  let depth = 0;
  for (const [token] of text.matchAll(/"[^"]*"|^[-+#]|[ ()[\]{}]/g)) {
    if ('([{'.includes(token)) depth++;
    else if (')]}'.includes(token)) depth--;
    else if (depth === 0 && !token.startsWith('"')) return `(${text})`;
  }
  return text;
}

function explainFilter(query: Query): Explanation {
  return fact(0, 'match on required clause, product of:', [fact(0, '# clause'), fact(1, describe(query))]);
}

export function checkClauseCount(count: number): void {
  if (count > CLAUSES_MAX) throw new PleiadError(400, 'too_many_clauses', `maxClauseCount is set to ${CLAUSES_MAX}`);
}

function booleanMatcher(leaf: Leaf, clauses: Required<Clauses>): Matcher | undefined {
  const { segment } = leaf;
  const scoring = allMatchers(clauses.must, leaf);
  const filters: Filter[] | undefined = scoring && allMatchers(clauses.filter, leaf);
  if (scoring === undefined || filters === undefined) return undefined;

  const optional = someMatchers(clauses.should, leaf);
  if (optional.length < clauses.shouldMin) return undefined;
  if (optional.length === clauses.shouldMin) {
    scoring.push(...optional);
  } else {
    const any =
      optional.length === 1 ? optional[0] : new Disjunction(segment.workspace, optional, clauses.shouldMin || 1);
    scoring.push(clauses.shouldMin > 0 ? any : new Optional(segment, any));
  }
  for (const excluded of someMatchers(clauses.mustNot, leaf)) filters.push(new Exclusion(segment, excluded));
  if (scoring.length === 1 && filters.length === 0) return scoring[0];
  return new Conjunction(segment.workspace, segment.docCount, scoring, filters);
}

/** Undefined if one of the queries cannot match in the leaf. */
function allMatchers(queries: readonly Query[], leaf: Leaf): Matcher[] | undefined {
  const matchers: Matcher[] = [];
  for (const query of queries) {
    const matcher = query.matcher(leaf);
    if (matcher === undefined) return undefined;
    matchers.push(matcher);
  }
  return matchers;
}

export function someMatchers(queries: readonly Query[], leaf: Leaf): Matcher[] {
  return queries.map((query) => query.matcher(leaf)).filter((matcher) => matcher !== undefined);
}
