// Lucene's grammar from before UAX #29, which knows acronyms, companies, hosts and product numbers.
import type { Tokenizer } from '../analyzer.js';

const CJ = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Bopomofo}\u30fc\uff65-\uff9f]`;
const LETTER = String.raw`(?:(?!${CJ})\p{L})`;
const WORD = String.raw`(?:${LETTER}|[\p{Nd}\u0e00-\u0e59])+`;
const WITH_DIGIT = String.raw`(?=${LETTER}*\p{Nd})${WORD}`;
const JOINER = '[-_/.,]';
/** Of a number's parts, every other one has a digit. */
const FURTHER_PARTS = `(?:${JOINER}${WORD}${JOINER}${WITH_DIGIT})`;

/** A rule may read this far before it fails, and again from the next word on. */
const LOOKAHEAD_MAX = 1024;

/** The longest match counts, and of equal ones the first. */
const GRAMMAR = [
  ['<ALPHANUM>', WORD],
  ['<APOSTROPHE>', `${LETTER}+(?:'${LETTER}+)+`],
  ['<ACRONYM>', String.raw`(?:${LETTER}\.){2,}`],
  ['<COMPANY>', `${LETTER}+[&@]${LETTER}+`],
  ['<EMAIL>', `${WORD}(?:[-._]${WORD})*@${WORD}(?:[-.]${WORD})+`],
  ['<HOST>', String.raw`${WORD}(?:\.${WORD})+`],
  ['<NUM>', `${WORD}${JOINER}${WITH_DIGIT}${FURTHER_PARTS}*(?:${JOINER}${WORD})?`],
  ['<NUM>', `${WITH_DIGIT}${FURTHER_PARTS}*(?:${JOINER}${WORD})?`],
  ['<CJ>', CJ],
] as const;

export function classicTokenizer(lengthMax: number): Tokenizer {
  const rules = GRAMMAR.map(([type, source]) => ({ type, pattern: new RegExp(`^${source}`, 'u') }));
  return function* (text) {
    for (let start = 0, position = 0; start < text.length;) {
      const ahead = text.slice(start, start + Math.min(lengthMax, LOOKAHEAD_MAX));
      let [term, type] = ['', ''];
      for (const rule of rules) {
        const match = rule.pattern.exec(ahead)?.[0] ?? '';
        if (match.length > term.length) [term, type] = [match, rule.type];
      }
      if (term !== '') yield { term, position: position++, startOffset: start, endOffset: start + term.length, type };
      start += Math.max(term.length, 1);
    }
  };
}
