import type { Token } from '../analyzer.js';

export function keywordTokenizer(text: string): Token[] {
  return [{ term: text, position: 0, startOffset: 0, endOffset: text.length, type: 'word' }];
}
