import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { fieldPatterns } from '../full-text/field-set.js';
import { clausesQuery, type TextQuery, withMinimum } from '../full-text/text-query.js';
import { objectQuery, type Scope } from '../parser.js';
import { everything, NOTHING, type Query } from '../query.js';
import { type AtomOptions, atomQuery, readAtomOptions } from './atoms.js';
import { readSource } from './query-string.js';
import { type Feature, FEATURES, type Operand, parseSimpleSyntax } from './simple-syntax.js';

/** Each change between `+` and `|` nests all that came before one level deeper. */
const CHANGES_MAX = 100;

export const simpleQueryString = objectQuery((options, scope) => {
  const source = readSource(options);
  const patterns = fieldPatterns(options.strings('fields'), scope);
  const how = readAtomOptions(options, patterns, { type: 'most_fields', kind: 'words', tieBreaker: 1 }, scope);
  const minimum = options.string('minimum_should_match');
  const operands = parseSimpleSyntax(source, readFeatures(options));
  if (source.trim() === '*') return everything(scope.boost);
  return withMinimum(chainQuery(operands, patterns, how, scope) ?? NOTHING, minimum);
});

/** Operators apply from left to right. */
function chainQuery(
  operands: readonly Operand[],
  patterns: readonly string[],
  how: AtomOptions,
  scope: Scope,
): TextQuery | undefined {
  let members: TextQuery[] = [];
  let joined: Operand['operator'];
  let pending: Operand['operator'];
  let changes = 0;
  const close = (): TextQuery | undefined =>
    members.length > 1 ? clausesQuery(joined === 'and' ? { must: members } : { should: members }) : members.at(0);
  for (const operand of operands) {
    if (members.length > 0) pending ??= operand.operator;
    const query = operandQuery(operand, patterns, how, scope);
    if (query === undefined) continue;
    const operator = pending ?? (how.text.needsAll ? 'and' : 'or');
    if (operator !== joined && members.length > 1) {
      if (++changes > CHANGES_MAX) throw illegalArgument(`operators may alternate at most [${CHANGES_MAX}] times`);
      members = [close() ?? NOTHING];
    }
    members.push(query);
    joined = operator;
    pending = undefined;
  }
  return close();
}

function operandQuery(
  { body, isNegated }: Operand,
  patterns: readonly string[],
  how: AtomOptions,
  scope: Scope,
): TextQuery | undefined {
  const build = (): Query | undefined =>
    Array.isArray(body) ? chainQuery(body, patterns, how, scope) : atomQuery(body, patterns, how, scope);
  if (!isNegated) return build();
  const unwanted = scope.context.unnoted(build);
  return unwanted && clausesQuery({ mustNot: [unwanted], should: [everything(scope.boost)] });
}

function readFeatures(options: ObjectReader): readonly Feature[] {
  const flags = options.string('flags') ?? 'all';
  if (flags === '-1') return FEATURES;
  return flags.split('|').flatMap((flag) => {
    const name = flag.trim().toLowerCase().replace('slop', 'near');
    const features = FEATURES.filter((feature) => name === 'all' || name === feature);
    if (features.length === 0 && name !== 'none' && name !== '')
      throw illegalArgument(`Unknown simple_query_string flag [${flag}]`);
    return features;
  });
}
