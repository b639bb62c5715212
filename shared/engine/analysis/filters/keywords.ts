// Filters that keep words from the stemmers after them.
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import { commaSeparated, readArrowRules, readList } from '../options.js';
import { compilePattern } from '../pattern.js';
import { adding, unlessKeyword } from './kinds.js';
import { wordMatcher } from './word-matcher.js';

export function keywordMarkerFilter(isKeyword: (term: string) => boolean): TokenFilter {
  return unlessKeyword((token) => {
    token.keyword = isKeyword(token.term);
  });
}

export function readKeywordMarkerFilter(options: ObjectReader): TokenFilter {
  const [words, source] = [readList(options, 'keywords'), options.string('keywords_pattern')];
  const ignoreCase = options.boolean('ignore_case');
  if (source === undefined) return keywordMarkerFilter(wordMatcher(words ?? options.missing('keywords'), ignoreCase));
  if (words !== undefined) throw options.error('cannot specify both `keywords_pattern` and `keywords`');
  const pattern = compilePattern(source);
  return keywordMarkerFilter((term) => pattern.matches(term));
}

/** Each token twice: to be kept as it is, and to be stemmed. */
export const keywordRepeatFilter = adding('alternatives', function* (tokens, passage) {
  for (const token of tokens) {
    yield Object.assign(passage.derive(token, token.term), { keyword: true });
    yield Object.assign(token, { keyword: false });
  }
});

export function stemmerOverrideFilter(stems: ReadonlyMap<string, string>): TokenFilter {
  return unlessKeyword((token) => {
    const stem = stems.get(token.term);
    if (stem !== undefined) [token.term, token.keyword] = [stem, true];
  });
}

export function readStemmerOverrideFilter(options: ObjectReader): TokenFilter {
  const stems = new Map<string, string>();
  for (const [words, stem] of readArrowRules(options, 'rules') ?? options.missing('rules')) {
    if (stem === '' || stem.includes(',')) throw options.error(`a rule must give one stem: [${words} => ${stem}]`);
    for (const word of commaSeparated(words)) stems.set(word, stems.get(word) ?? stem);
  }
  return stemmerOverrideFilter(stems);
}
