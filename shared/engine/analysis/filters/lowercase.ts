import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import { normalizing } from './kinds.js';

const CONTEXT_BOUND = /[İΣ]/;

/** Lowers each code point by itself, as Java does. JavaScript alone would give İ a combining dot and a last Σ as ς. */
export function lowerCase(text: string): string {
  if (!CONTEXT_BOUND.test(text)) return text.toLowerCase();
  return text.replaceAll('İ', 'i').replaceAll('Σ', 'σ').toLowerCase();
}

/** Likewise: ß has no single capital, so it stays. */
export function upperCase(text: string): string {
  return Array.from(text, (small) => (small.toUpperCase().length === small.length ? small.toUpperCase() : small)).join(
    '',
  );
}

export const lowercaseFilter = normalizing(lowerCase);

export const LOWERCASE_BY_LANGUAGE = {
  /** Without accents, and with one sigma. */
  greek: normalizing((term) =>
    lowerCase(term)
      .replaceAll('ς', 'σ')
      .replace(/[άέήίόύώϊϋΐΰ]/g, (vowel) => vowel.normalize('NFD')[0]),
  ),
  /** `nAthair` is `n-athair`. */
  irish: normalizing((term) => lowerCase(term.replace(/^([nt])(?=[AEIOUÁÉÍÓÚ])/, '$1-'))),
  turkish: normalizing((term) => lowerCase(term.replaceAll('I\u0307', 'i').replaceAll('I', 'ı'))),
};

export function readLowercaseFilter(options: ObjectReader): TokenFilter {
  const language = options.choice('language', ['greek', 'irish', 'turkish']);
  return language === undefined ? lowercaseFilter : LOWERCASE_BY_LANGUAGE[language];
}
