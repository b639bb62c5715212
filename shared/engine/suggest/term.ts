import { encodeFloat } from '#shared/json/float.js';
import { readSpellingOptions, type Spelling, spellingsOf } from './spell-checker.js';
import type { Suggester, Suggestion } from './suggester.js';
import { Vocabulary } from './vocabulary.js';

/** Other spellings of each word of the text. */
export const term: Suggester = ({ field, text, analyzer, size, shardSize }, reader): Suggestion<Spelling> => {
  const options = readSpellingOptions(reader);
  return {
    onShard({ context }) {
      const vocabulary = new Vocabulary(context.shard, field);
      return vocabulary.analyze(text, analyzer).map(({ term: word, startOffset, endOffset }) => ({
        text: word,
        offset: startOffset,
        length: endOffset - startOffset,
        options: spellingsOf(word, shardSize, vocabulary, options),
      }));
    },

    reduce(spellings) {
      const summed = new Map<string, Spelling>();
      for (const spelling of spellings) {
        const docFrequency = spelling.docFrequency + (summed.get(spelling.text)?.docFrequency ?? 0);
        summed.set(spelling.text, { ...spelling, docFrequency });
      }
      return [...summed.values()].sort(options.compare).slice(0, size).map(print);
    },
  };
};

function print({ text, score, docFrequency }: Spelling): string {
  return `{"text":${JSON.stringify(text)},"score":${encodeFloat(score)},"freq":${docFrequency}}`;
}
