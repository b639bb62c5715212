import type { Token, Tokenizer } from '../analyzer.js';
import { WordScanner } from './word-scanner.js';

export function standardTokenizer(lengthMax: number): Tokenizer {
  const scanner = new WordScanner(lengthMax);
  return function* (text: string): Iterable<Token> {
    let position = 0;
    for (let start = 0; start < text.length;) {
      const end = scanner.scan(text, start);
      if (end > start) {
        const term = text.slice(start, end);
        yield { term, position: position++, startOffset: start, endOffset: end, type: scanner.type };
      }
      start = Math.max(end, start + 1);
    }
  };
}
