import type { JsonScalar } from '#shared/json/json.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { escapeWildcards } from '../../automaton/wildcard.js';
import type { FieldType } from '../../mapping/field-type.js';
import { GEO_POINT } from '../../mapping/types/geo-point.js';
import { INDEX } from '../../segment/metadata-fields.js';
import type { FoundTerm } from '../context.js';
import { TermFilter } from '../matchers/filters.js';
import { fieldQuery, type Scope } from '../parser.js';
import { constantQuery, everything, NOTHING, type Query, withBoost } from '../query.js';
import { normalize, wildcardPattern } from './patterns.js';
import { numberRangeQuery, termRangeQuery } from './range.js';
import { patternQuery } from './rewrite.js';
import { ScoredTerms } from './scored-terms.js';

export const term = fieldQuery('value', (name, options, scope) => {
  const value = options.scalar('value') ?? options.missing('value');
  if (!options.boolean('case_insensitive')) return valueQuery(name, value, scope);
  // The names of indices are in lower case.
  if (name === INDEX) return valueQuery(name, String(value).toLowerCase(), scope);
  const field = scope.context.field(name);
  if (field === undefined) return NOTHING;
  if (!field.terms?.textual) {
    throw scope.context.error(
      `[${name}] field which is of type [${field.type}], does not support case insensitive term queries`,
    );
  }
  const text = field.analyzer === undefined ? normalize(field, String(value)) : String(value);
  return patternQuery(field, wildcardPattern(escapeWildcards(text), true, scope), scope);
});

/** The documents that have exactly `value` in a field of any type. */
export function valueQuery(name: string, value: JsonScalar, scope: Scope): Query {
  const { context, boost } = scope;
  if (name === INDEX) return context.isNamed(wildcardMatcher(String(value))) ? everything(boost) : NOTHING;
  const field = context.preciseField(name);
  if (field?.terms !== undefined) {
    const exact = field.terms.exact(value, context.shard);
    return exact instanceof Uint8Array ? termQuery(field, exact, scope) : termRangeQuery(field, exact, scope);
  }
  if (field?.type === GEO_POINT) {
    throw context.error(
      `Geometry fields do not support exact searching, use dedicated geometry queries instead: [${name}]`,
    );
  }
  if (field?.numbers === undefined) return NOTHING;
  const bounds = { lower: value, upper: value, includeLower: true, includeUpper: true };
  return numberRangeQuery(field, field.numbers.range(bounds, { nowMs: context.shard.nowMs }), scope);
}

export function termQuery(field: FieldType, bytes: Uint8Array, scope: Scope): Query {
  const found = scope.context.find(field.name, bytes);
  // How rare an id or an address is says nothing about a hit.
  if (!field.name.startsWith('_') && field.type !== 'ip' && field.constant === undefined) {
    return new ScoredTerms(field, [bytes], [found], found.docFrequency, scope);
  }
  const describe = (): string => withBoost(`${field.name}:${field.terms?.display(bytes)}`, scope.boost);
  return { ...constantTermQuery(field.name, found, scope.boost), describe };
}

export function constantTermQuery(field: string, { entries }: FoundTerm, score: number): Query {
  return constantQuery(score, (segment, { ordinal }) => {
    const terms = segment.terms(field);
    return terms && entries[ordinal] && new TermFilter(terms, entries[ordinal]);
  });
}
