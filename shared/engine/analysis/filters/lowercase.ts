import type { Token } from '../analyzer.js';

/** Lowers each code point by itself, as Java does. JavaScript alone would give İ a combining dot and a last Σ as ς. */
export function lowerCase(text: string): string {
  return text.replace(/[İΣ]/g, (capital) => (capital === 'İ' ? 'i' : 'σ')).toLowerCase();
}

export function* lowercaseFilter(tokens: Iterable<Token>): Iterable<Token> {
  for (const token of tokens) {
    token.term = lowerCase(token.term);
    yield token;
  }
}
