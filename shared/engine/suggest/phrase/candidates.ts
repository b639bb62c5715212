// What each word of a phrase might have been meant to be.
import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import type { Token } from '../../analysis/analyzer.js';
import type { SearchableShard } from '../../query/context.js';
import { readSpellingOptions, type SpellingOptions, spellingsOf } from '../spell-checker.js';
import { compareText, readSize } from '../suggester.js';
import { Vocabulary } from '../vocabulary.js';

export interface Candidate {
  readonly term: string;
  /** How likely it is that whoever meant this typed what they did. */
  readonly likelihood: number;
  /** In the field that it came from. */
  readonly frequency: number;
}

/** One word of the text. */
export interface Slot {
  readonly typed: Candidate;
  readonly others: readonly Candidate[];
}

export interface Generator {
  readonly field: string;
  readonly size: number;
  readonly spelling: SpellingOptions;
  /** Analyzers that lead to the field's terms and back, as for a field of reversed words. */
  readonly preFilter: string | undefined;
  readonly postFilter: string | undefined;
}

export interface CandidateOptions {
  readonly generators: readonly Generator[];
  /** That a word is right as it stands. */
  readonly realWordLikelihood: number;
  readonly perWordMax: number;
}

export function parseGenerator(json: Json): Generator {
  const reader = new ObjectReader('direct_generator', json);
  const generator = {
    field: reader.string('field') ?? reader.missing('field'),
    size: readSize(reader, 'size') ?? 5,
    spelling: readSpellingOptions(reader),
    preFilter: reader.string('pre_filter'),
    postFilter: reader.string('post_filter'),
  };
  reader.finish();
  return generator;
}

export function slotsOf(words: readonly Token[], shard: SearchableShard, options: CandidateOptions): Slot[] {
  const { generators, realWordLikelihood: likelihood, perWordMax } = options;
  const vocabularies = generators.map(({ field }) => {
    if (shard.mapping.field(field) === undefined) throw illegalArgument(`No mapping found for field [${field}]`);
    return new Vocabulary(shard, field);
  });
  const asItStands = ({ term }: Token): Candidate => ({ term, likelihood, frequency: vocabularies[0].frequency(term) });

  return withSynonyms(words).map(([word, ...synonyms]) => {
    const docFrequency = vocabularies[0].docFrequency(word.term);
    const all = [
      ...synonyms.map(asItStands).filter(({ frequency }) => frequency > 0),
      ...generators.flatMap((generator, i) => draw(word.term, docFrequency, generator, vocabularies[i], likelihood)),
    ];
    const distinct = all.filter(({ term }, i) => all.findIndex((other) => other.term === term) === i);
    distinct.sort((a, b) => promiseOf(b) - promiseOf(a) || compareText(a.term, b.term));
    return { typed: asItStands(word), others: distinct.slice(0, perWordMax) };
  });
}

function promiseOf({ likelihood, frequency }: Candidate): number {
  return likelihood * (frequency + 1);
}

/** Each word, followed by its synonyms. */
function withSynonyms(tokens: readonly Token[]): Token[][] {
  const groups: Token[][] = [];
  for (const token of tokens) {
    const last = groups.at(-1);
    if (token.type === 'SYNONYM' && last?.[0].position === token.position) last.push(token);
    else groups.push([token]);
  }
  return groups;
}

function draw(
  word: string,
  docFrequency: number,
  { size, spelling, preFilter, postFilter }: Generator,
  vocabulary: Vocabulary,
  realWordLikelihood: number,
): Candidate[] {
  const filter = (text: string, analyzer: string | undefined): string[] =>
    analyzer === undefined ? [text] : vocabulary.analyze(text, analyzer).map(({ term }) => term);
  const options = spelling.mode === 'always' ? spelling : { ...spelling, docFrequencyMin: muchMore(docFrequency) };
  return spellingsOf(filter(word, preFilter).at(-1) ?? '', size, vocabulary, options).flatMap(({ text, score }) =>
    filter(text, postFilter).map((term) => ({
      term,
      likelihood: term === text ? score : realWordLikelihood,
      frequency: vocabulary.frequency(text),
    })),
  );
}

/** A word that exists gives way only to one that is far more common. */
function muchMore(docFrequency: number): number {
  return docFrequency === 0 ? 0 : Math.round((2 * docFrequency * Math.log(docFrequency)) / Math.log(5) + 1);
}
