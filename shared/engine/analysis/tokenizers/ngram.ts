import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Tokenizer } from '../analyzer.js';
import { type GramSizes, gramsOf } from '../gram-sizes.js';
import { readList } from '../options.js';
import { literally, namedClass } from './character-classes.js';

export function ngramTokenizer(options: ObjectReader, sizes: GramSizes): Tokenizer {
  const separator = readSeparator(options);
  return function* (text, passage) {
    let position = 0;
    let wordStart = 0;
    for (const wordEnd of wordEnds(text, separator)) {
      const word = text.slice(wordStart, wordEnd.at);
      for (const [start, end] of gramsOf(word, sizes)) {
        passage.spend(end - start);
        const [startOffset, endOffset] = [wordStart + start, wordStart + end];
        yield { term: word.slice(start, end), position: position++, startOffset, endOffset, type: 'word' };
      }
      wordStart = wordEnd.next;
    }
  };
}

function readSeparator(options: ObjectReader): RegExp | undefined {
  const custom = options.string('custom_token_chars');
  const classes = (readList(options, 'token_chars') ?? []).map((name) =>
    name === 'custom' ? literally(custom ?? options.missing('custom_token_chars')) : namedClass(name, options),
  );
  return classes.length === 0 ? undefined : new RegExp(`[^${classes.join('')}]`, 'gu');
}

function* wordEnds(text: string, separator: RegExp | undefined): Iterable<{ at: number; next: number }> {
  for (const match of separator === undefined ? [] : text.matchAll(separator)) {
    yield { at: match.index, next: match.index + match[0].length };
  }
  yield { at: text.length, next: text.length };
}
