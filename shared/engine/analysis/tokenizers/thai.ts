import type { Tokenizer } from '../analyzer.js';
import { once } from '../library.js';
import { segmentingTokenizer } from './segmenting.js';

const THAI_LETTER = String.raw`[\u0e01-\u0e3a\u0e40-\u0e4e]`;
const segmenter = once(() => new Intl.Segmenter('th', { granularity: 'word' }));

export function thaiTokenizer(): Tokenizer {
  return segmentingTokenizer(THAI_LETTER, (run) => segmenter().segment(run), 'word');
}
