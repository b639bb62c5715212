import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Tokenizer } from '../analyzer.js';
import { compilePattern, type Pattern } from '../pattern.js';
import { BETWEEN_MATCHES, patternTokenizer } from './pattern.js';

export function simplePatternTokenizer(options: ObjectReader): Tokenizer {
  return patternTokenizer(readLongestPattern(options), 0);
}

export function simplePatternSplitTokenizer(options: ObjectReader): Tokenizer {
  return patternTokenizer(readLongestPattern(options), BETWEEN_MATCHES);
}

/** Lucene's expressions take the longest match, and their `.` is any character. */
function readLongestPattern(options: ObjectReader): Pattern {
  return compilePattern(`(?s)${options.string('pattern') || String.raw`[^\s\S]`}`, 'longest');
}
