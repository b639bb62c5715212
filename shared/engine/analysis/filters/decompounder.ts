import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import { readCount, readList } from '../options.js';
import { stacking } from './kinds.js';

/** Adds the listed words that a term contains. */
export function decompounderFilter(options: ObjectReader): TokenFilter {
  const words = new Set(readList(options, 'word_list') ?? options.missing('word_list'));
  const longestWord = [...words].reduce((longest, word) => Math.max(longest, word.length), 0);
  const termLengthMin = readCount(options, 'min_word_size', 5, 0);
  const lengthMin = readCount(options, 'min_subword_size', 2);
  const lengthMax = Math.min(readCount(options, 'max_subword_size', 15), longestWord);
  const onlyLongest = options.boolean('only_longest_match') ?? false;

  return stacking(function* (term) {
    yield term;
    if (term.length < termLengthMin) return;
    for (let start = 0; start + lengthMin <= term.length; start++) {
      const found = [];
      for (let end = start + lengthMin; end <= Math.min(start + lengthMax, term.length); end++) {
        if (words.has(term.slice(start, end))) found.push(term.slice(start, end));
      }
      yield* onlyLongest ? found.slice(-1) : found;
    }
  });
}
