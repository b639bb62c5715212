import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import { readWords } from '../languages/stop-words.js';
import { holdAll } from '../passage.js';
import { keepingTerms } from './kinds.js';
import { wordMatcher } from './word-matcher.js';

export function stopFilter(words: readonly string[], ignoreCase = false): TokenFilter {
  const isStopWord = wordMatcher(words, ignoreCase);
  return keepingTerms((term) => !isStopWord(term));
}

export function readStopFilter(options: ObjectReader): TokenFilter {
  const filter = stopFilter(readWords(options, 'stopwords', '_english_'), options.boolean('ignore_case'));
  return (options.boolean('remove_trailing') ?? true) ? filter : sparingLastWord(filter);
}

/** A word that nothing follows may be the start of a longer one, which is still being typed. */
function sparingLastWord(filter: TokenFilter): TokenFilter {
  return function* (tokens, passage) {
    const all = holdAll(tokens);
    const unfinished = all.at(-1)?.endOffset === passage.textLength ? all.pop() : undefined;
    yield* filter(all, passage);
    if (unfinished === undefined) return;
    passage.trailingGap = 0;
    yield unfinished;
  };
}
