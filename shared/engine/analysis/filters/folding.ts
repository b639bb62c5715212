// Filters that make variants of a character the same.
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { TokenFilter } from '../analyzer.js';
import { lazyLibrary } from '../library.js';
import { normalizing, stacking } from './kinds.js';

const folder = lazyLibrary<{ foldMaintaining(text: string): string }>('fold-to-ascii');
const NOT_ASCII = /[\u0080-\uffff]/;
const DIGIT = /\p{Nd}/u;

export function asciiFoldingFilter(options: ObjectReader): TokenFilter {
  if (!options.boolean('preserve_original')) return normalizing(foldToAscii);
  return Object.assign(
    stacking((term) => new Set([foldToAscii(term), term])),
    { normalize: foldToAscii },
  );
}

function foldToAscii(term: string): string {
  return NOT_ASCII.test(term) ? folder().foldMaintaining(term) : term;
}

/** Full-width ASCII becomes narrow, and half-width katakana wide. */
export const cjkWidthFilter = normalizing((term) =>
  term.replace(/[\uff01-\uff5e]+|[\u30a1-\u30fd]?[\uff65-\uff9f]+/g, (run) => run.normalize('NFKC')),
);

export const decimalDigitFilter = normalizing((term) => term.replace(/(?![0-9])\p{Nd}/gu, valueOfDigit));

/** Unicode lays out digits in runs from zero to nine, some of which adjoin. */
function valueOfDigit(digit: string): string {
  const codePoint = digit.codePointAt(0) as number;
  let first = codePoint;
  while (DIGIT.test(String.fromCodePoint(first - 1))) first--;
  return String((codePoint - first) % 10);
}
