import type { JsonScalar } from '#shared/json/json.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import type { FieldType } from '../../mapping/field-type.js';
import { INDEX } from '../../segment/metadata-fields.js';
import type { FoundTerm } from '../context.js';
import { ConstantMatcher } from '../matchers/constant.js';
import { TermFilter } from '../matchers/filters.js';
import { TermMatcher } from '../matchers/term.js';
import { fieldQuery, type Scope } from '../parser.js';
import { constantQuery, everything, NOTHING, type Query } from '../query.js';
import { numberRangeQuery, termRangeQuery } from './range.js';

export const term = fieldQuery('value', (name, options, scope) => {
  return valueQuery(name, options.scalar('value') ?? options.missing('value'), scope);
});

/** The documents that have exactly `value` in a field of any type. */
export function valueQuery(name: string, value: JsonScalar, scope: Scope): Query {
  const { context, boost } = scope;
  if (name === INDEX) return wildcardMatcher(String(value))(context.shard.index) ? everything(boost) : NOTHING;
  const field = context.field(name);
  if (field?.terms !== undefined) {
    const exact = field.terms.exact(value);
    return exact instanceof Uint8Array ? termQuery(field, exact, scope) : termRangeQuery(field, exact, scope);
  }
  if (field?.numbers === undefined) return NOTHING;
  const bounds = { lower: value, upper: value, includeLower: true, includeUpper: true };
  return numberRangeQuery(field, field.numbers.range(bounds, { nowMs: context.shard.nowMs }), boost);
}

export function termQuery(field: FieldType, bytes: Uint8Array, { context, boost }: Scope): Query {
  const found = context.find(field.name, bytes);
  if (found.docFrequency === 0) return NOTHING;
  // How rare an id or an address is says nothing about a hit.
  if (field.name.startsWith('_') || field.type === 'ip') return constantTermQuery(field.name, found, boost);
  const bm25 = context.bm25(field.name);
  const weight = bm25.weight(bm25.idf(found.docFrequency), boost);
  return {
    matcher({ segment, ordinal }) {
      const entry = found.entries[ordinal];
      const terms = segment.terms(field.name);
      if (entry === undefined || terms === undefined) return undefined;
      const { frequencies, norms } = terms.info.shape;
      if (frequencies || norms) return new TermMatcher(terms, entry, bm25, weight);
      return new ConstantMatcher(segment.workspace.kernels, new TermFilter(terms, entry), bm25.score(weight, 1, 1));
    },
  };
}

export function constantTermQuery(field: string, { entries }: FoundTerm, score: number): Query {
  return constantQuery(score, (segment, { ordinal }) => {
    const terms = segment.terms(field);
    return terms && entries[ordinal] && new TermFilter(terms, entries[ordinal]);
  });
}
