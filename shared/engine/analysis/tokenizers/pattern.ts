import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Tokenizer } from '../analyzer.js';
import { type Pattern, readPattern } from '../pattern.js';

/** As a group: the tokens are what lies between the matches. */
export const BETWEEN_MATCHES = -1;
export const NON_WORD = String.raw`\W+`;

export function readPatternTokenizer(options: ObjectReader): Tokenizer {
  const pattern = readPattern(options, NON_WORD);
  const group = options.integer('group') ?? BETWEEN_MATCHES;
  if (group > pattern.groupCount()) throw options.error(`[group] is not one of the pattern's: [${group}]`);
  return patternTokenizer(pattern, group);
}

export function patternTokenizer(pattern: Pattern, group: number): Tokenizer {
  return function* (text) {
    let position = 0;
    for (const [startOffset, endOffset] of group < 0 ? gaps(pattern, text) : matches(pattern, group, text)) {
      if (endOffset <= startOffset) continue;
      yield { term: text.slice(startOffset, endOffset), position: position++, startOffset, endOffset, type: 'word' };
    }
  };
}

function* matches(pattern: Pattern, group: number, text: string): Iterable<[number, number]> {
  const matcher = pattern.matcher(text);
  while (matcher.find()) yield [matcher.start(group), matcher.end(group)];
}

function* gaps(pattern: Pattern, text: string): Iterable<[number, number]> {
  let from = 0;
  for (const [start, end] of matches(pattern, 0, text)) {
    yield [from, start];
    from = end;
  }
  yield [from, text.length];
}
