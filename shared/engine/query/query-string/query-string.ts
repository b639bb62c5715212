import { illegalArgument } from '#shared/errors/common.js';
import { hasType } from '#shared/errors/error.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { booleanQuery } from '../compound/bool.js';
import { readTieBreaker } from '../compound/dis-max.js';
import { fieldPatterns } from '../full-text/field-set.js';
import { readType } from '../full-text/multi-match.js';
import { readAnalyzer, readCount } from '../full-text/text-options.js';
import { clausesQuery, type TextQuery, withMinimum } from '../full-text/text-query.js';
import { boosted, objectQuery, type Scope } from '../parser.js';
import { everything, NOTHING, type Query } from '../query.js';
import { existsQuery } from '../term-level/exists.js';
import { parseRewrite } from '../term-level/rewrite.js';
import { type AtomOptions, atomQuery, readAtomOptions } from './atoms.js';
import { type Atom, type Clause, parseSyntax, type Range } from './syntax.js';

const SOURCE_LENGTH_MAX = 32_000;

type Occur = 'must' | 'should' | 'mustNot';

export const queryString = objectQuery((options, scope) => {
  const source = readSource(options);
  const defaultField = options.strings('default_field');
  const fields = options.strings('fields');
  if (defaultField !== undefined && fields?.length)
    throw options.error('cannot use [fields] together with [default_field]');
  const patterns = fieldPatterns(defaultField ?? fields, scope);
  const how = readOptions(options, patterns, scope);
  const minimum = options.string('minimum_should_match');
  const text = options.boolean('escape') ? source.replaceAll(/[\\+\-!():^[\]"{}~*?|&/]/g, '\\$&') : source;
  if (text.trim() === '') return NOTHING;
  try {
    return withMinimum(groupQuery(parseSyntax(text), patterns, how, scope) ?? NOTHING, minimum);
  } catch (error) {
    throw hasType(error, 'parse_exception') ? scope.context.error(`Failed to parse query [${source}]`, error) : error;
  }
});

export function readSource(options: ObjectReader): string {
  const source = options.string('query') ?? options.missing('query');
  if (source.length > SOURCE_LENGTH_MAX)
    throw illegalArgument(`a query string may have at most [${SOURCE_LENGTH_MAX}] characters`);
  return source;
}

function readOptions(options: ObjectReader, patterns: readonly string[], scope: Scope): AtomOptions {
  if (options.boolean('enable_position_increments') === false) {
    throw options.error('[enable_position_increments] cannot be switched off');
  }
  const common = readAtomOptions(options, patterns, readType(options), scope);
  return {
    ...common,
    text: { ...common.text, slop: readCount(options, 'phrase_slop') },
    quoteAnalyzer: readAnalyzer(options, scope, 'quote_analyzer'),
    quoteTieBreaker: readTieBreaker(options),
    fuzziness: options.string('fuzziness'),
    rewrite: parseRewrite(options.string('rewrite')),
    refusesLeadingWildcards: options.boolean('allow_leading_wildcard') === false,
    statesMax: options.integer('max_determinized_states'),
    timeZone: options.string('time_zone'),
  };
}

/** AND and OR have no precedence. Each only decides whether the clauses on its two sides are required. */
function groupQuery(
  clauses: readonly Clause[],
  patterns: readonly string[],
  how: AtomOptions,
  scope: Scope,
): TextQuery | undefined {
  const { needsAll } = how.text;
  const members: { occur: Occur; query: Query }[] = [];
  for (const clause of clauses) {
    const { conjunction, body } = clause;
    const previous = members.at(-1);
    if (previous !== undefined && previous.occur !== 'mustNot') {
      if (conjunction === 'and') previous.occur = 'must';
      if (conjunction === 'or' && needsAll) previous.occur = 'should';
    }
    const occur = occurOf(clause, needsAll);
    const build = (): TextQuery | undefined => clauseQuery(clause, patterns, how, boosted(scope, clause.boost));
    const query = occur === 'mustNot' ? scope.context.unnoted(build) : build();
    if (query === undefined) continue;
    if (clauses.length === 1 && clause.modifier === undefined)
      return clause.boost === 1 ? query : booleanQuery({ must: [query] });
    const words = body.kind === 'text' && body.isRun ? (query.clauses?.must ?? query.clauses?.should) : undefined;
    members.push(...(words ?? [query]).map((each) => ({ occur, query: each })));
  }
  if (members.length === 0) return undefined;
  const [must, should, mustNot] = ['must', 'should', 'mustNot'].map((wanted) =>
    members.filter(({ occur }) => occur === wanted).map(({ query }) => query),
  );
  return clausesQuery({ must, should, mustNot, filter: mustNot.length === members.length ? [everything(0)] : [] });
}

function occurOf({ conjunction, modifier }: Clause, needsAll: boolean | undefined): Occur {
  if (modifier === 'minus' || modifier === 'not') return 'mustNot';
  const isRequired = needsAll ? conjunction !== 'or' : modifier === 'plus' || conjunction === 'and';
  return isRequired ? 'must' : 'should';
}

function clauseQuery(
  { field, body }: Clause,
  inherited: readonly string[],
  how: AtomOptions,
  scope: Scope,
): TextQuery | undefined {
  const patterns = field === undefined ? inherited : fieldPatterns([field], scope);
  if (body.kind === 'group') return groupQuery(body.clauses, patterns, how, scope);
  const only = patterns.length === 1 ? patterns[0] : undefined;
  if (only === '_exists_' && body.kind !== 'range')
    return existsQuery(body.kind === 'prefix' ? `${body.text}*` : body.text, scope);
  if (only !== undefined && body.kind === 'wildcard' && body.text === '*') {
    return only === '*' ? everything(scope.boost) : existsQuery(only.split('^')[0], scope);
  }
  const own = field === '_all' ? { ...how, text: { ...how.text, isLenient: true } } : how;
  return atomQuery((only !== undefined && impliedRange(body, only, how, scope)) || body, patterns, own, scope);
}

/** `age:>=30` is a range, and so is a date that is to be read in a time zone. */
function impliedRange(atom: Atom, field: string, { timeZone }: AtomOptions, { context }: Scope): Range | undefined {
  if (atom.kind !== 'text') return undefined;
  const [, sign, equals, end] = /^([<>])(=?)(.+)$/s.exec(atom.text) ?? [];
  const range = { kind: 'range', includeLower: true, includeUpper: true } as const;
  if (sign === '>') return { ...range, lower: end, includeLower: equals !== '' };
  if (sign === '<') return { ...range, upper: end, includeUpper: equals !== '' };
  const isZoned = timeZone !== undefined && context.shard.mapping.field(field)?.numbers?.kind === 'date';
  return isZoned ? { ...range, lower: atom.text, upper: atom.text } : undefined;
}
