// The shapes that most filters have.
import type { Token, TokenFilter } from '../analyzer.js';
import type { Passage } from '../passage.js';

export type TermChange = (term: string) => string;

/** A longer term is no word, and some stemmers take quadratic time. */
const WORD_LENGTH_MAX = 1024;
const STEMS_REMEMBERED_MAX = 20_000;
/** V8 keeps a longer substring as a view, which would keep its whole document alive. */
const COPIED_LENGTH_MAX = 12;

export function changingTerms(change: (term: string, passage: Passage) => string): TokenFilter {
  return wordByWord(function* (tokens, passage) {
    for (const token of tokens) {
      token.term = change(token.term, passage);
      yield token;
    }
  });
}

/** A change of characters, which suits a part of a word too. */
export function normalizing(normalize: TermChange): TokenFilter & { normalize: TermChange } {
  return Object.assign(changingTerms(normalize), { normalize });
}

/** Leaves keywords alone. Most of a text is a few thousand short words, so their stems are remembered. */
export function stemming(stem: TermChange): TokenFilter {
  const stems = new Map<string, string>();
  const learn = (term: string): string => {
    const found = term.length > WORD_LENGTH_MAX ? term : stem(term);
    if (stems.size >= STEMS_REMEMBERED_MAX) stems.clear();
    if (term.length <= COPIED_LENGTH_MAX) stems.set(term, found);
    return found;
  };
  return unlessKeyword((token) => {
    token.term = stems.get(token.term) ?? learn(token.term);
  });
}

/** `change` goes by the term alone. */
export function unlessKeyword(change: (token: Token) => void): TokenFilter {
  function* filter(tokens: Iterable<Token>): Iterable<Token> {
    for (const token of tokens) {
      if (!token.keyword) change(token);
      yield token;
    }
  }
  return Object.assign(wordByWord(filter), { heedsKeywords: true });
}

/** The tokens that are dropped leave their positions empty. */
export function keeping(accepts: (token: Token) => boolean): TokenFilter {
  return function* (tokens, passage) {
    let [lastKept, last] = [-1, -1];
    for (const token of tokens) {
      last = token.position;
      if (!accepts(token)) continue;
      lastKept = last;
      yield token;
    }
    passage.trailingGap += last - lastKept;
  };
}

export function keepingTerms(accepts: (term: string) => boolean): TokenFilter {
  return wordByWord(keeping(({ term }) => accepts(term)));
}

function wordByWord(filter: TokenFilter): TokenFilter {
  return Object.assign(filter, { isWordByWord: true });
}

/** Puts any number of terms in the place of each. */
export function stacking(termsOf: (term: string) => Iterable<string>): TokenFilter {
  return adding('alternatives', function* (tokens, passage) {
    for (const token of tokens) {
      for (const term of termsOf(token.term)) yield passage.derive(token, term);
    }
  });
}

export function adding(adds: TokenFilter['adds'], filter: TokenFilter): TokenFilter {
  return Object.assign(filter, { adds });
}

export function inSeries(filters: readonly TokenFilter[]): TokenFilter {
  const adds = filters.findLast((filter) => filter.adds !== undefined)?.adds;
  return adding(adds, (tokens, passage) => filters.reduce((passed, filter) => filter(passed, passage), tokens));
}
