import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token, TokenFilter } from '../../analyzer.js';
import { readWords } from '../../languages/stop-words.js';
import { adding, inSeries } from '../kinds.js';
import { wordMatcher } from '../word-matcher.js';

const GRAM = 'gram';

/** Joins each common word with its neighbours, so that a phrase need not read its long postings. */
export function commonGramsFilter(options: ObjectReader): TokenFilter {
  const isCommon = wordMatcher(readWords(options, 'common_words'), options.boolean('ignore_case'));
  const addGrams: TokenFilter = function* (tokens, passage) {
    let previous: Token | undefined;
    for (const token of tokens) {
      if (previous !== undefined && (isCommon(previous.term) || isCommon(token.term))) {
        const gram = passage.derive(previous, `${previous.term}_${token.term}`);
        yield Object.assign(gram, { endOffset: token.endOffset, positionLength: 2, type: GRAM });
      }
      previous = { ...token };
      yield token;
    }
  };
  return adding('alternatives', options.boolean('query_mode') ? inSeries([addGrams, preferGrams]) : addGrams);
}

/** Drops a word where a gram starts with it, and the last word where a gram ends with it. */
function* preferGrams(tokens: Iterable<Token>): Iterable<Token> {
  let pending: Token | undefined;
  let endsWithGram = false;
  for (const token of tokens) {
    if (pending !== undefined && token.type !== GRAM) {
      endsWithGram = pending.type === GRAM;
      yield Object.assign(pending, { positionLength: undefined });
    }
    pending = token;
  }
  if (pending !== undefined && !endsWithGram) yield pending;
}
