// Finds the terms of a dictionary that a word may be a misspelling of.
import { illegalArgument } from '#shared/errors/common.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { termsNear } from './near-terms.js';
import { editSimilarity, SIMILARITIES, type Similarity } from './similarity.js';
import { compareText } from './suggester.js';
import type { Vocabulary } from './vocabulary.js';

/** Anything longer is no word, and its automaton would be large. */
export const WORD_LENGTH_MAX = 255;

export interface Spelling {
  readonly text: string;
  readonly score: number;
  readonly docFrequency: number;
}

export interface SpellingOptions {
  readonly mode: 'missing' | 'popular' | 'always';
  readonly compare: (a: Spelling, b: Spelling) => number;
  readonly similarity: Similarity;
  readonly scoreMin: number;
  readonly editsMax: number;
  /** For each spelling that is wanted, this many of the closest terms are considered. */
  readonly inspections: number;
  readonly prefixLength: number;
  readonly wordLengthMin: number;
  /** A more frequent word is taken to be right. Below 1, this and the next are shares of all documents. */
  readonly wordFrequencyMax: number;
  readonly docFrequencyMin: number;
}

const ORDERS = {
  score: (a, b) => b.score - a.score || b.docFrequency - a.docFrequency || compareText(a.text, b.text),
  frequency: (a, b) => b.docFrequency - a.docFrequency || b.score - a.score || compareText(a.text, b.text),
} satisfies Record<string, SpellingOptions['compare']>;

export function readSpellingOptions(reader: ObjectReader): SpellingOptions {
  const atLeast = (min: number, key: string, fallback: number): number => {
    const value = reader.number(key) ?? fallback;
    if (value < min) throw illegalArgument(`[${key}] must be at least [${min}], but was [${value}]`);
    return value;
  };
  const editsMax = reader.integer('max_edits') ?? 2;
  if (editsMax < 1 || editsMax > 2) throw illegalArgument('maxEdits must be between 1 and 2');
  const distances = Object.keys(SIMILARITIES) as (keyof typeof SIMILARITIES)[];
  return {
    mode: reader.choice('suggest_mode', ['missing', 'popular', 'always']) ?? 'missing',
    compare: ORDERS[reader.choice('sort', ['score', 'frequency']) ?? 'score'],
    similarity: SIMILARITIES[reader.choice('string_distance', distances) ?? 'internal'],
    scoreMin: Math.fround(atLeast(0, 'accuracy', 0.5)),
    editsMax,
    inspections: atLeast(0, 'max_inspections', 5),
    prefixLength: Math.trunc(atLeast(0, 'prefix_length', 1)),
    wordLengthMin: atLeast(1, 'min_word_length', 4),
    wordFrequencyMax: atLeast(0, 'max_term_freq', 0.01),
    docFrequencyMin: atLeast(0, 'min_doc_freq', 0),
  };
}

/** The best first. */
export function spellingsOf(word: string, count: number, vocabulary: Vocabulary, options: SpellingOptions): Spelling[] {
  const own = vocabulary.docFrequency(word);
  if (!isDoubtful(word, own, vocabulary, options)) return [];
  const frequencyAbove = Math.max(options.mode === 'popular' ? own : 0, rarityLimit(vocabulary, options));
  const inspected = count * options.inspections;

  const found = new Map<string, Spelling>();
  for (let edits = 1; edits <= options.editsMax && found.size < inspected; edits++) {
    // Two edits in the very first letters would match too much.
    const near = termsNear(vocabulary, word, edits, Math.max(options.prefixLength, edits - 1));
    const closest = [...near]
      .filter(([text, docFrequency]) => text !== word && docFrequency > frequencyAbove)
      .map(([text, docFrequency]) => ({ text, docFrequency, score: options.similarity(word, text) }))
      .filter(({ score }) => score >= options.scoreMin)
      .map((spelling) => ({ spelling, closeness: editSimilarity(word, spelling.text) }))
      .sort((a, b) => b.closeness - a.closeness || compareText(a.spelling.text, b.spelling.text));
    for (const { spelling } of closest.slice(0, inspected)) found.set(spelling.text, spelling);
  }
  return [...found.values()].sort(options.compare).slice(0, count);
}

function isDoubtful(word: string, docFrequency: number, { docCount }: Vocabulary, options: SpellingOptions): boolean {
  const { wordLengthMin, mode, wordFrequencyMax: limit } = options;
  const { length } = [...word];
  if (length < wordLengthMin || length > WORD_LENGTH_MAX || (mode === 'missing' && docFrequency > 0)) return false;
  return docFrequency <= (limit >= 1 ? limit : Math.ceil(Math.fround(Math.fround(limit) * docCount)));
}

function rarityLimit({ docCount }: Vocabulary, { docFrequencyMin: limit }: SpellingOptions): number {
  return limit >= 1 ? Math.trunc(limit) : Math.trunc(limit * docCount) - 1;
}
