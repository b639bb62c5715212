// How likely a word is after those before it, by the counts of a field's shingles.
import { illegalArgument } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { Vocabulary } from '../vocabulary.js';
import type { Candidate } from './candidates.js';

export type LanguageModel = (word: Candidate, previous?: Candidate, beforeThat?: Candidate) => number;

export interface GramCounts {
  readonly total: number;
  readonly distinct: number;
  of(...words: Candidate[]): number;
}

export type Smoothing = (counts: GramCounts) => LanguageModel;

/** Keeps a count of zero from dividing. */
const EPSILON = 1e-11;

export function gramCounts(vocabulary: Vocabulary, separator: string): GramCounts {
  const { dictionaries, totalFrequency, docCount } = vocabulary;
  return {
    total: totalFrequency,
    // Several dictionaries would have to be merged to know. Elasticsearch makes the same guess.
    distinct: dictionaries.length === 1 ? dictionaries[0].info.termCount : docCount,
    of: (...words) => vocabulary.frequency(words.map(({ term }) => term).join(separator)),
  };
}

const SMOOTHINGS = new Map<string, (options: ObjectReader) => Smoothing>([
  ['stupid_backoff', stupidBackoff],
  ['laplace', laplace],
  ['linear', linearInterpolation],
  ['linear_interpolation', linearInterpolation],
]);

export function parseSmoothing(json: JsonObject = { stupid_backoff: {} }): Smoothing {
  const [name, other] = Object.keys(json);
  const read = other === undefined ? SMOOTHINGS.get(name) : undefined;
  if (read === undefined) throw illegalArgument(`[smoothing] takes one of [${[...SMOOTHINGS.keys()].join(', ')}]`);
  const options = new ObjectReader(name, json[name]);
  const smoothing = read(options);
  options.finish();
  return smoothing;
}

function alone(counts: GramCounts, word: Candidate, padding = 1): number {
  return (padding + counts.of(word)) / (counts.total + padding * counts.distinct);
}

/** Falls back on a shorter gram, at a discount. */
function stupidBackoff(options: ObjectReader): Smoothing {
  const discount = options.number('discount') ?? 0.4;
  return (counts) => (word, previous, beforeThat) => {
    if (previous === undefined) return alone(counts, word);
    const pairs = counts.of(previous, word);
    if (pairs === 0) return discount * alone(counts, word);
    const afterPrevious = pairs / (previous.frequency + EPSILON);
    if (beforeThat === undefined) return afterPrevious;
    const triples = counts.of(beforeThat, previous, word);
    return triples === 0 ? discount * afterPrevious : triples / (pairs + EPSILON);
  };
}

/** Adds a little to every count. */
function laplace(options: ObjectReader): Smoothing {
  const alpha = options.number('alpha') ?? 0.5;
  return (counts) => (word, previous, beforeThat) => {
    if (previous === undefined) return alone(counts, word, alpha);
    const pairs = counts.of(previous, word);
    if (beforeThat === undefined) return (alpha + pairs) / (previous.frequency + alpha * counts.distinct);
    return (alpha + counts.of(beforeThat, previous, word)) / (pairs + alpha * counts.distinct);
  };
}

/** A weighted mean of the three lengths of gram. */
function linearInterpolation(options: ObjectReader): Smoothing {
  const weights = ['unigram_lambda', 'bigram_lambda', 'trigram_lambda'].map(
    (key) => options.number(key) ?? options.missing(key),
  );
  const [single, double, triple] = weights;
  if (weights.some((weight) => weight < 0) || Math.abs(single + double + triple - 1) > 0.001) {
    throw illegalArgument('linear smoothing lambdas must sum to 1, and none may be negative');
  }
  return (counts) => (word, previous, beforeThat) => {
    if (previous === undefined) return alone(counts, word);
    const pairs = counts.of(previous, word);
    const short = single * alone(counts, word) + (double * pairs) / (0.5 + previous.frequency);
    return beforeThat === undefined ? short : short + (triple * counts.of(beforeThat, previous, word)) / (1 + pairs);
  };
}
