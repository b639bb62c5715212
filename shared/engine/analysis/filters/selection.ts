// Filters that only drop tokens.
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token, TokenFilter } from '../analyzer.js';
import { readWords } from '../languages/stop-words.js';
import { readCount, readList } from '../options.js';
import { keeping, keepingTerms } from './kinds.js';
import { wordMatcher } from './word-matcher.js';

export function lengthFilter(options: ObjectReader): TokenFilter {
  const min = readCount(options, 'min', 0, 0);
  const max = readCount(options, 'max', Infinity, min);
  return keepingTerms((term) => term.length >= min && term.length <= max);
}

export function keepFilter(options: ObjectReader): TokenFilter {
  const isListed = wordMatcher(readWords(options, 'keep_words'), options.boolean('keep_words_case'));
  return keepingTerms(isListed);
}

export function keepTypesFilter(options: ObjectReader): TokenFilter {
  const types = new Set(readList(options, 'types') ?? options.missing('types'));
  const includes = options.choice('mode', ['include', 'exclude']) !== 'exclude';
  return keeping(({ type }) => types.has(type) === includes);
}

export function limitFilter(options: ObjectReader): TokenFilter {
  const countMax = readCount(options, 'max_token_count', 1);
  const consumesAll = options.boolean('consume_all_tokens') ?? false;
  return function* (tokens) {
    let count = 0;
    for (const token of tokens) {
      if (count++ < countMax) yield token;
      else if (!consumesAll) return;
    }
  };
}

/** A repeated term leaves no empty position. */
export function uniqueFilter(options: ObjectReader): TokenFilter {
  if (options.boolean('only_on_same_position')) return removeDuplicates;
  return function* (tokens) {
    const seen = new Set<string>();
    let [previous, position] = [-1, -1];
    for (const token of tokens) {
      const increment = token.position - previous;
      previous = token.position;
      if (seen.has(token.term)) continue;
      seen.add(token.term);
      token.position = position += increment;
      yield token;
    }
  };
}

/** Within each position. */
export function* removeDuplicates(tokens: Iterable<Token>): Iterable<Token> {
  const seen = new Set<string>();
  let position = -1;
  for (const token of tokens) {
    if (token.position !== position) seen.clear();
    position = token.position;
    if (seen.has(token.term)) continue;
    seen.add(token.term);
    yield token;
  }
}
