import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Tokenizer } from '../analyzer.js';
import { readCharacter, readCount } from '../options.js';

/** `/a/b` becomes `/a` and `/a/b`, or in reverse `/a/b`, `a/b` and `b`. All have one position. */
export function pathHierarchyTokenizer(options: ObjectReader): Tokenizer {
  const delimiter = readCharacter(options, 'delimiter', '/');
  const replacement = readCharacter(options, 'replacement', delimiter);
  const skip = readCount(options, 'skip', 0, 0);
  const spansOf = options.boolean('reverse') ? suffixes : prefixes;
  // The size of a buffer, where the text is a stream.
  options.integer('buffer_size');

  return function* (text, passage) {
    const path = text.split(delimiter).join(replacement);
    const delimiters = [];
    for (let at = text.indexOf(delimiter); at >= 0; at = text.indexOf(delimiter, at + 1)) delimiters.push(at);
    for (const [startOffset, endOffset] of text === '' ? [] : spansOf(delimiters, text.length, skip)) {
      passage.spend(endOffset - startOffset);
      yield { term: path.slice(startOffset, endOffset), position: 0, startOffset, endOffset, type: 'word' };
    }
  };
}

/** A part starts with its delimiter. */
function prefixes(delimiters: readonly number[], length: number, skip: number): [number, number][] {
  const [start, ...ends] = [0, ...delimiters.filter((at) => at > 0), length].slice(skip);
  return ends.map((end) => [start, end]);
}

/** A part ends with its delimiter. */
function suffixes(delimiters: readonly number[], length: number, skip: number): [number, number][] {
  const bounds = [0, ...delimiters.map((at) => at + 1).filter((at) => at < length), length];
  const last = Math.max(bounds.length - 1 - skip, 0);
  return bounds.slice(0, last).map((start) => [start, bounds[last]]);
}
