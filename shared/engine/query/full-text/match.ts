// The queries for a text in one field.
import type { ObjectReader } from '#shared/json/object-reader.js';
import { fieldQuery, type QueryParser } from '../parser.js';
import { readAnalyzer, readCount, readFuzzy, readNeedsAll, readSynonymPhrases, readZeroTerms } from './text-options.js';
import { type TextOptions, textQuery, withMinimum } from './text-query.js';

export const match = matchQuery((options) => wordOptions('words', options));

export const matchBoolPrefix = matchQuery((options) => wordOptions('words_prefix', options));

export const matchPhrase = matchQuery((options) => ({ kind: 'phrase', slop: readCount(options, 'slop') }));

export const matchPhrasePrefix = matchQuery((options) => ({
  kind: 'phrase_prefix',
  slop: readCount(options, 'slop'),
  expansionsMax: readCount(options, 'max_expansions'),
}));

type OwnOptions = TextOptions & { readonly minimum?: string };

function wordOptions(kind: TextOptions['kind'], options: ObjectReader): OwnOptions {
  return {
    kind,
    needsAll: readNeedsAll(options),
    minimum: options.string('minimum_should_match'),
    fuzzy: readFuzzy(options),
    synonymPhrases: readSynonymPhrases(options),
  };
}

function matchQuery(read: (options: ObjectReader) => OwnOptions): QueryParser {
  return fieldQuery('query', (name, options, scope) => {
    const text = options.scalar('query') ?? options.missing('query');
    const how = Object.assign(read(options), {
      analyzer: readAnalyzer(options, scope),
      isLenient: options.boolean('lenient'),
    });
    const withoutTerms = readZeroTerms(options, scope);
    return withMinimum(textQuery(name, text, how, scope) ?? withoutTerms, how.minimum);
  });
}
