// Options that several full-text queries share.
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Analyzer } from '../../analysis/analyzer.js';
import type { Scope } from '../parser.js';
import { everything, NOTHING, type Query } from '../query.js';
import { parseFuzziness, readFuzzyOptions } from '../term-level/fuzzy.js';
import type { TextOptions } from './text-query.js';

export function readAnalyzer(options: ObjectReader, { context }: Scope, key = 'analyzer'): Analyzer | undefined {
  const name = options.string(key);
  return name === undefined ? undefined : context.shard.mapping.analyzer(name);
}

export function readNeedsAll(options: ObjectReader, key = 'operator'): boolean {
  return options.choice(key, ['or', 'and']) === 'and';
}

export function readFuzzy(options: ObjectReader): TextOptions['fuzzy'] {
  const how = readFuzzyOptions(options, ['prefix_length', 'max_expansions', 'fuzzy_transpositions', 'fuzzy_rewrite']);
  const fuzziness = options.string('fuzziness');
  return fuzziness === undefined ? undefined : { ...how, fuzziness: parseFuzziness(fuzziness) };
}

export function readSynonymPhrases(options: ObjectReader): boolean | undefined {
  return options.boolean('auto_generate_synonyms_phrase_query');
}

export function readCount(options: ObjectReader, key: string): number | undefined {
  const count = options.integer(key);
  if (count !== undefined && count < 0) throw options.error(`[${key}] cannot be negative`);
  return count;
}

/** What to match if analysis leaves nothing of the text. */
export function readZeroTerms(options: ObjectReader, { boost }: Scope): Query {
  return options.choice('zero_terms_query', ['none', 'all']) === 'all' ? everything(boost) : NOTHING;
}
