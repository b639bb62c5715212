import { SPACE } from '#shared/text/ascii.js';
import type { Token, Tokenizer } from '../analyzer.js';
import { WordScanner } from './word-scanner.js';

export function standardTokenizer(lengthMax: number): Tokenizer {
  const scanner = new WordScanner(lengthMax);
  return function* (text: string): Iterable<Token> {
    let position = 0;
    for (let start = 0; start < text.length;) {
      if (text.charCodeAt(start) === SPACE) {
        start++;
        continue;
      }
      const plainEnd = endOfPlainWord(text, start, lengthMax);
      const end = plainEnd > start ? plainEnd : scanner.scan(text, start);
      if (end > start) {
        const type = plainEnd > start ? '<ALPHANUM>' : scanner.type;
        const term = text.slice(start, end);
        yield { term, position: position++, startOffset: start, endOffset: end, type };
      }
      start = Math.max(end, start + 1);
    }
  };
}

/** The commonest word, ASCII letters before a space, needs no rules. Gives `start` for anything else. */
function endOfPlainWord(text: string, start: number, lengthMax: number): number {
  for (let at = start; at < text.length && at - start <= lengthMax; at++) {
    const code = text.charCodeAt(at);
    if (code === SPACE) return at;
    const lower = code | 0x20;
    if (lower < 0x61 || lower > 0x7a) break;
  }
  return start;
}
