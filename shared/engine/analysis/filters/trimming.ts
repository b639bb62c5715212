// Filters that take something off a term.
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token, TokenFilter } from '../analyzer.js';
import { readCharacter, readCount, readList } from '../options.js';
import { changingTerms, normalizing, unlessKeyword } from './kinds.js';
import { wordMatcher } from './word-matcher.js';

export const FRENCH_ARTICLES = 'l m t qu n s j d c jusqu quoiqu lorsqu puisqu'.split(' ');

export const trimFilter = normalizing((term) => term.trim());

/** Turkish sets a name's endings off with an apostrophe. */
export const apostropheFilter = changingTerms((term) => term.split(/['’]/, 1)[0]);

export function truncateFilter(options: ObjectReader): TokenFilter {
  const length = readCount(options, 'length', 10);
  return unlessKeyword((token) => {
    token.term = token.term.slice(0, length);
  });
}

/** `l'avion` becomes `avion`. */
export function elisionFilter(articles: readonly string[], ignoreCase = true): TokenFilter {
  const isArticle = wordMatcher(articles, ignoreCase);
  return normalizing((term) => {
    const apostrophe = term.search(/['’]/);
    return apostrophe >= 0 && isArticle(term.slice(0, apostrophe)) ? term.slice(apostrophe + 1) : term;
  });
}

export function readElisionFilter(options: ObjectReader): TokenFilter {
  const articles = readList(options, 'articles');
  return elisionFilter(articles ?? FRENCH_ARTICLES, options.boolean('articles_case') ?? articles === undefined);
}

/** Segments keep no payloads, so a payload is checked and cut off. */
export function delimitedPayloadFilter(options: ObjectReader): TokenFilter {
  const delimiter = readCharacter(options, 'delimiter', '|');
  const isNumber = options.choice('encoding', ['float', 'int', 'identity']) !== 'identity';
  return changingTerms((term) => {
    const at = term.indexOf(delimiter);
    if (at < 0) return term;
    if (isNumber && Number.isNaN(Number(term.slice(at + 1)))) throw options.error(`payload is no number: [${term}]`);
    return term.slice(0, at);
  });
}

/** Takes the dots out of the classic tokenizer's acronyms, and the `'s` off its possessives. */
export function* classicFilter(tokens: Iterable<Token>): Iterable<Token> {
  for (const token of tokens) {
    if (token.type === '<ACRONYM>') token.term = token.term.replaceAll('.', '');
    if (token.type === '<APOSTROPHE>') token.term = token.term.replace(/'s$/i, '');
    yield token;
  }
}
