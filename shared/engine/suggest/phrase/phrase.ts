import { illegalArgument } from '#shared/errors/common.js';
import { encodeFloat } from '#shared/json/float.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { SearchableShard } from '../../query/context.js';
import { compareText, type Suggester, type Suggestion, type SuggestionRequest, wholeText } from '../suggester.js';
import { Vocabulary } from '../vocabulary.js';
import { type CandidateOptions, parseGenerator, type Slot, slotsOf } from './candidates.js';
import { type Collation, parseCollation } from './collate.js';
import { bestCorrections, type Correction } from './corrections.js';
import { gramCounts, parseSmoothing, type Smoothing } from './language-model.js';

interface PhraseOptions extends CandidateOptions {
  readonly gramSize: number | undefined;
  /** Below 1, a share of the words. */
  readonly errorsMax: number;
  /** A correction must score this many times what the text as typed does. */
  readonly confidence: number;
  readonly separator: string;
  readonly dropsShingles: boolean;
  /** A text of this many words gets no suggestions. */
  readonly wordLimit: number;
  readonly smoothing: Smoothing;
  readonly tags: { readonly pre: string; readonly post: string } | undefined;
  readonly collation: Collation | undefined;
}

interface PhraseOption {
  readonly text: string;
  readonly highlighted?: string;
  readonly score: number;
  readonly collateMatch?: boolean;
}

/** Among a shard's options, it says what score the shard demands. The highest demand holds for all. */
interface Cutoff {
  readonly cutoff: number;
}

/** Corrections of the text as a whole. */
export const phrase: Suggester = (request, reader): Suggestion<PhraseOption | Cutoff> => {
  const options = readOptions(request, reader);
  return {
    onShard: ({ context }) => [wholeText(request.text, correct(context.shard, request, options))],

    reduce(answers) {
      const cutoff = Math.max(0, ...answers.map((answer) => ('cutoff' in answer ? answer.cutoff : 0)));
      const phrases = answers.filter((answer) => 'text' in answer).filter(({ score }) => score > cutoff);
      phrases.sort((a, b) => b.score - a.score || compareText(a.text, b.text));
      const merged = new Map<string, PhraseOption>();
      for (const option of phrases) {
        const first = merged.get(option.text) ?? option;
        merged.set(option.text, { ...first, collateMatch: first.collateMatch || option.collateMatch });
      }
      return [...merged.values()].slice(0, request.size).map(print);
    },
  };
};

function readOptions({ field, shardSize }: SuggestionRequest, reader: ObjectReader): PhraseOptions {
  const positive = (key: string): number | undefined => {
    const value = reader.number(key);
    if (value !== undefined && value <= 0) throw illegalArgument(`${key} must be > 0.0`);
    return value;
  };
  const generators = reader.list('direct_generator');
  const confidence = reader.number('confidence') ?? 1;
  if (confidence < 0) throw illegalArgument('confidence must be >= 0.0');
  return {
    generators: (generators.length > 0 ? generators : [{ field }]).map(parseGenerator),
    realWordLikelihood: Math.fround(positive('real_word_error_likelihood') ?? 0.95),
    perWordMax: shardSize,
    gramSize: positive('gram_size'),
    errorsMax: positive('max_errors') ?? 1,
    confidence: Math.fround(confidence),
    separator: reader.string('separator') ?? ' ',
    dropsShingles: reader.boolean('force_unigrams') ?? true,
    wordLimit: positive('token_limit') ?? 10,
    smoothing: parseSmoothing(reader.object('smoothing')),
    tags: readTags(reader),
    collation: parseCollation(reader.object('collate')),
  };
}

function readTags(outer: ObjectReader): PhraseOptions['tags'] {
  const json = outer.object('highlight');
  if (json === undefined) return undefined;
  const reader = new ObjectReader('highlight', json);
  const [pre, post] = ['pre_tag', 'post_tag'].map((key) => reader.string(key) ?? reader.missing(key));
  reader.finish();
  return { pre, post };
}

function correct(
  shard: SearchableShard,
  { field, text, analyzer, shardSize }: SuggestionRequest,
  options: PhraseOptions,
): (PhraseOption | Cutoff)[] {
  const vocabulary = new Vocabulary(shard, field);
  const tokens = vocabulary.analyze(text, analyzer);
  const words = options.dropsShingles ? tokens.filter(({ type }) => type !== 'shingle') : tokens;
  if (words.length === 0 && tokens.length > 0) {
    throw illegalArgument('At least one unigram is required but all tokens were ngrams');
  }
  const wordCount = new Set(words.map(({ position }) => position)).size;
  if (wordCount === 0 || wordCount >= options.wordLimit || vocabulary.totalFrequency === 0) return [];

  const slots = slotsOf(words, shard, options);
  const scoring = {
    model: options.smoothing(gramCounts(vocabulary, options.separator)),
    gramSize: options.gramSize ?? longestShingle(vocabulary),
    count: shardSize,
    checkpoint: () => shard.checkpoint(),
  };
  const cutoff = bestCorrections(slots, { ...scoring, errorsMax: 0 })[0].score * options.confidence;
  const errors = options.errorsMax >= 1 ? Math.trunc(options.errorsMax) : Math.round(options.errorsMax * slots.length);
  const phrases = bestCorrections(slots, { ...scoring, errorsMax: Math.max(1, errors) })
    .filter(({ score }) => score > cutoff)
    .flatMap((correction) => describe(correction, slots, shard, options) ?? []);
  return [{ cutoff }, ...phrases];
}

/** In words, up to the three that a model looks at. It is learnt by trying the field's analyzer. */
function longestShingle({ shard, field }: Vocabulary): number {
  const sample = 'alpha bravo delta';
  const tokens = shard.mapping.field(field)?.analyzer?.tokens(sample) ?? [];
  const shingles = tokens.filter(({ type }) => type === 'shingle');
  return Math.max(1, ...shingles.map((token) => sample.slice(token.startOffset, token.endOffset).split(' ').length));
}

/** Undefined if the collation drops it. */
function describe(
  { words, score }: Correction,
  slots: readonly Slot[],
  shard: SearchableShard,
  { separator, tags, collation }: PhraseOptions,
): PhraseOption | undefined {
  const text = words.map(({ term }) => term).join(separator);
  const matches = collation?.matches(text, shard);
  if (matches === false && !collation?.keepsAll) return undefined;
  const isChanged = (i: number): boolean => i >= 0 && i < words.length && words[i] !== slots[i].typed;
  const marked = words.map(({ term }, i) => {
    if (tags === undefined || !isChanged(i)) return term;
    return (isChanged(i - 1) ? '' : tags.pre) + term + (isChanged(i + 1) ? '' : tags.post);
  });
  const collateMatch = collation?.keepsAll ? matches : undefined;
  return { text, highlighted: tags && marked.join(separator), score, collateMatch };
}

function print({ text, highlighted, score, collateMatch }: PhraseOption): string {
  const members = [`"text":${JSON.stringify(text)}`];
  if (highlighted !== undefined) members.push(`"highlighted":${JSON.stringify(highlighted)}`);
  members.push(`"score":${encodeFloat(score)}`);
  if (collateMatch !== undefined) members.push(`"collate_match":${collateMatch}`);
  return `{${members.join()}}`;
}
