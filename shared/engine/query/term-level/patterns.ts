// The queries that match terms against an automaton: wildcard and regexp.
import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import type { Automaton } from '../../automaton/automaton.js';
import { intersect } from '../../automaton/intersect.js';
import {
  OPTIONAL_OPERATORS,
  type OptionalOperator,
  regexpAutomaton,
  type RegexpOptions,
} from '../../automaton/regexp.js';
import { wildcardAutomaton } from '../../automaton/wildcard.js';
import type { FieldType } from '../../mapping/field-type.js';
import { INDEX } from '../../segment/metadata-fields.js';
import { fieldQuery, type Scope } from '../parser.js';
import { everything, NOTHING, type Query } from '../query.js';
import { parseRewrite, patternQuery, type TermPattern } from './rewrite.js';

const WILDCARD_LENGTH_MAX = 1000;
const TRANSITIONS_PER_PART = 4;

export const wildcard = fieldQuery('value', (name, options, scope) => {
  const text = options.string('value') ?? options.string('wildcard') ?? options.missing('value');
  const ignoresCase = options.boolean('case_insensitive') ?? false;
  const rewrite = parseRewrite(options.string('rewrite'));
  if (name === INDEX) return indexNameQuery(wildcardPattern(text, ignoresCase, scope), scope);
  const field = textualField(name, 'wildcard', scope);
  if (field === undefined) return NOTHING;
  scope.context.checkExpensive('[wildcard] queries');
  const normalized = field.analyzer === undefined ? normalizeWildcard(field, text) : text;
  return patternQuery(field, wildcardPattern(normalized, ignoresCase, scope), scope, rewrite);
});

export const regexp = fieldQuery('value', (name, options, scope) => {
  const text = options.string('value') ?? options.missing('value');
  const syntax = {
    operators: readOperators(options),
    ignoresCase: options.boolean('case_insensitive'),
    statesMax: options.integer('max_determinized_states'),
  };
  const rewrite = parseRewrite(options.string('rewrite'));
  const pattern = regexpPattern(text, syntax, scope);
  const field = textualField(name, 'regexp', scope);
  if (field === undefined) return NOTHING;
  scope.context.checkExpensive('[regexp] queries');
  return patternQuery(field, pattern, scope, rewrite);
});

export function wildcardPattern(text: string, ignoresCase: boolean, scope: Scope): TermPattern {
  if (text.length > WILDCARD_LENGTH_MAX) {
    throw illegalArgument(`a wildcard pattern may have at most [${WILDCARD_LENGTH_MAX}] characters`);
  }
  return automatonPattern(wildcardAutomaton(text, ignoresCase), text, `wildcard ${ignoresCase}`, scope);
}

export function regexpPattern(text: string, syntax: RegexpOptions, scope: Scope): TermPattern {
  checkRegexpLength(text, scope);
  return automatonPattern(regexpAutomaton(text, syntax), `/${text}/`, `regexp ${JSON.stringify(syntax)}`, scope);
}

export function checkRegexpLength(text: string, scope: Scope): void {
  const setting = shardSettings.regexpLengthMax;
  const lengthMax = scope.context.shard.settings.get(setting);
  if (text.length > lengthMax) {
    const problem = `The length of regex [${text.length}] used in the Regexp Query request has exceeded the allowed maximum of [${lengthMax}]`;
    throw illegalArgument(`${problem}. This maximum can be set by changing the [${setting.key}] index level setting.`);
  }
}

function automatonPattern(automaton: Automaton, notation: string, dialect: string, { context }: Scope): TermPattern {
  context.shard.checkpoint();
  context.reserve(automaton.transitionCount / TRANSITIONS_PER_PART);
  return {
    notation,
    key: `${dialect} ${notation}`,
    matches: (term) => automaton.matches(term),
    walk: (cursor, take) =>
      intersect(
        automaton,
        cursor,
        () => context.shard.checkpoint(),
        () => take(),
      ),
  };
}

/** Normalizes the text between the wildcards. */
export function normalizeWildcard(field: FieldType, pattern: string): string {
  return pattern.replaceAll(/\\.|([^*?\\]+)/gsu, (token, text?: string) => (text ? normalize(field, text) : token));
}

export function normalize(field: FieldType, text: string): string {
  return field.terms?.normalize?.(text) ?? text;
}

export function indexNameQuery({ matches }: TermPattern, { context, boost }: Scope): Query {
  return context.isNamed(matches) ? everything(boost) : NOTHING;
}

/** Undefined if the field is not mapped. Throws if its terms are not text. */
export function textualField(name: string, queryType: string, { context }: Scope): FieldType | undefined {
  const field = context.field(name);
  if (field === undefined || field.terms?.textual) return field;
  const allowed =
    queryType === 'prefix' || queryType === 'wildcard' ? 'keyword, text and wildcard' : 'keyword and text';
  throw context.error(
    `Can only use ${queryType} queries on ${allowed} fields - not on [${name}] which is of type [${field.type}]`,
  );
}

export function readOperators(options: ObjectReader): OptionalOperator[] | undefined {
  const flags = options.string('flags');
  if (flags === undefined || flags === '') return undefined;
  return flags.split('|').flatMap((flag) => {
    const name = flag.trim().toLowerCase();
    const operators = OPTIONAL_OPERATORS.filter((operator) => name === 'all' || name === operator);
    if (operators.length === 0 && name !== 'none') throw illegalArgument(`Unknown regexp flag [${flag}]`);
    return operators;
  });
}
