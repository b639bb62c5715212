// Searches the fields that share an analyzer as if they were one: each word may be in any of them.
import type { JsonScalar } from '#shared/json/json.js';
import type { Analyzer } from '../../analysis/analyzer.js';
import type { FieldType } from '../../mapping/field-type.js';
import { bestOf } from '../compound/dis-max.js';
import { boosted, type Scope } from '../parser.js';
import { NOTHING, type Query } from '../query.js';
import { ScoredTerms } from '../term-level/scored-terms.js';
import { normalize } from '../term-level/patterns.js';
import { acrossFields, type WeightedField } from './field-set.js';
import {
  analyzerOf,
  fieldTarget,
  leniently,
  type Target,
  type TextOptions,
  type TextQuery,
  textQuery,
  tokensQuery,
} from './text-query.js';

/** A query for each group of fields that has something to seek. */
export function crossFieldQueries(
  fields: readonly WeightedField[],
  text: JsonScalar,
  options: TextOptions,
  tieBreaker: number,
  scope: Scope,
): TextQuery[] {
  const groups = new Map<Analyzer | FieldType | 'keywords', WeightedField[]>();
  for (const member of fields) {
    const key = analyzerOf(member.field, options) ?? (member.field.terms?.textual ? 'keywords' : member.field);
    groups.set(key, [...(groups.get(key) ?? []), member]);
  }
  return [...groups.values()].flatMap((group) => {
    const [{ field, weight }] = group;
    if (group.length === 1) return textQuery(field.name, text, options, boosted(scope, weight)) ?? [];
    const target = blendedTarget(group, options, tieBreaker, scope);
    const analyzer = analyzerOf(field, options);
    if (analyzer === undefined) return blendedTerms(group, [text.toString()], tieBreaker, scope);
    return tokensQuery(analyzer, text.toString(), target, options) ?? [];
  });
}

function blendedTarget(
  fields: readonly WeightedField[],
  options: TextOptions,
  tieBreaker: number,
  scope: Scope,
): Target {
  const inEach = (build: (target: Target) => Query): Query =>
    acrossFields(fields, tieBreaker, scope, (field, own) =>
      leniently(options.isLenient, () => build(fieldTarget(field, options, own))),
    ) ?? NOTHING;
  return {
    terms: (texts) => blendedTerms(fields, texts, tieBreaker, scope),
    prefix: (text) => inEach((target) => target.prefix(text)),
    phrases: (phrases) => inEach((target) => target.phrases(phrases)),
  };
}

/**
 * A word that is rare in one field and common in another belongs in the second, and must not score best in the first.
 * So all take the greatest document frequency, and one more for each step down in their own.
 */
function blendedTerms(
  fields: readonly WeightedField[],
  texts: readonly string[],
  tieBreaker: number,
  scope: Scope,
): Query {
  const { context } = scope;
  const candidates = fields.flatMap(({ field, weight }) =>
    texts.map((text) => {
      const term = Buffer.from(field.analyzer === undefined ? normalize(field, text) : text);
      return { field, weight, term, found: context.find(field.name, term), ...context.bm25(field.name).statistics };
    }),
  );
  const present = candidates.filter(({ found }) => found.docFrequency > 0);
  const steps = [...new Set(present.map(({ found }) => found.docFrequency))].sort((a, b) => b - a);
  const ceiling = Math.min(...present.map(({ totalFrequency }) => totalFrequency));
  const queries = candidates.map(({ field, weight, term, found, docCount }) => {
    const blended = found.docFrequency && Math.min(steps[0] + steps.indexOf(found.docFrequency), ceiling, docCount);
    return new ScoredTerms(field, [term], [found], blended, boosted(scope, weight));
  });
  return bestOf(queries, tieBreaker);
}
