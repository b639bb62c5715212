import { parsingError } from '#shared/errors/common.js';
import type { JsonScalar } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { bestOf, readTieBreaker } from '../compound/dis-max.js';
import { objectQuery, type Scope } from '../parser.js';
import { NOTHING } from '../query.js';
import { crossFieldQueries } from './cross-fields.js';
import { acrossFields, fieldPatterns, isEveryField, resolveFields, type WeightedField } from './field-set.js';
import { readAnalyzer, readCount, readFuzzy, readNeedsAll, readSynonymPhrases, readZeroTerms } from './text-options.js';
import { type TextOptions, type TextQuery, textQuery, withMinimum } from './text-query.js';

const TYPES = {
  best_fields: { kind: 'words', tieBreaker: 0 },
  most_fields: { kind: 'words', tieBreaker: 1 },
  cross_fields: { kind: 'words', tieBreaker: 0 },
  phrase: { kind: 'phrase', tieBreaker: 0 },
  phrase_prefix: { kind: 'phrase_prefix', tieBreaker: 0 },
  bool_prefix: { kind: 'words_prefix', tieBreaker: 1 },
} as const;

export interface MultiMatch extends TextOptions {
  readonly type: keyof typeof TYPES;
  readonly tieBreaker: number;
  /** Applies to each field, or group of fields. */
  readonly minimum?: string;
}

export const multiMatch = objectQuery((options, scope) => {
  const text = options.scalar('query') ?? options.missing('query');
  const patterns = fieldPatterns(options.strings('fields'), scope);
  const how: MultiMatch = {
    ...readType(options),
    analyzer: readAnalyzer(options, scope),
    isLenient: options.boolean('lenient') ?? isEveryField(patterns),
    needsAll: readNeedsAll(options),
    minimum: options.string('minimum_should_match'),
    fuzzy: readFuzzy(options),
    synonymPhrases: readSynonymPhrases(options),
    slop: readCount(options, 'slop'),
    expansionsMax: readCount(options, 'max_expansions'),
  };
  if (how.fuzzy !== undefined && (how.type === 'cross_fields' || how.type.startsWith('phrase'))) {
    throw parsingError(`Fuzziness not allowed for type [${how.type}]`);
  }
  if (how.slop && how.type === 'bool_prefix') throw parsingError('[slop] not allowed for type [bool_prefix]');
  const withoutTerms = readZeroTerms(options, scope);
  return multiFieldQuery(resolveFields(patterns, scope), text, how, scope) ?? withoutTerms;
});

export function readType(options: ObjectReader): Pick<MultiMatch, 'type' | 'kind' | 'tieBreaker'> {
  const type = options.choice('type', Object.keys(TYPES) as MultiMatch['type'][]) ?? 'best_fields';
  return { type, kind: TYPES[type].kind, tieBreaker: readTieBreaker(options) ?? TYPES[type].tieBreaker };
}

/** Undefined if analysis leaves nothing of the text in any field. */
export function multiFieldQuery(
  fields: readonly WeightedField[],
  text: JsonScalar,
  how: MultiMatch,
  scope: Scope,
): TextQuery | undefined {
  if (fields.length === 0) return NOTHING;
  if (how.type === 'cross_fields') {
    const queries = crossFieldQueries(fields, text, how, how.tieBreaker, scope).map((query) =>
      withMinimum(query, how.minimum),
    );
    return queries.length > 1 ? bestOf(queries, how.tieBreaker) : queries.at(0);
  }
  return acrossFields(fields, how.tieBreaker, scope, (field, own) => {
    const query = textQuery(field.name, text, how, own);
    return query && withMinimum(query, how.minimum);
  });
}
