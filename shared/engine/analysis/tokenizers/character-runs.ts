// Tokenizers whose tokens are the runs of one kind of character.
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Token, Tokenizer } from '../analyzer.js';
import { literally, namedClass, WHITESPACE } from './character-classes.js';
import { readTokenLength, TOKEN_LENGTH_DEFAULT } from './token-length.js';

const CONTROL_ESCAPES: Readonly<Record<string, string>> = { n: '\n', t: '\t', r: '\r', b: '\b', f: '\f' };

export const letterTokenizer = runTokenizer(String.raw`\p{L}`, TOKEN_LENGTH_DEFAULT);

export function whitespaceTokenizer(lengthMax: number): Tokenizer {
  return runTokenizer(`[^${WHITESPACE}]`, lengthMax);
}

export function charGroupTokenizer(options: ObjectReader): Tokenizer {
  const separators = (options.strings('tokenize_on_chars') ?? []).map((entry) => {
    if ([...entry].length === 1) return literally(entry);
    if (/^\\u[\da-fA-F]{4}$/.test(entry)) return entry;
    return /^\\.$/.test(entry) ? literally(CONTROL_ESCAPES[entry[1]] ?? entry[1]) : namedClass(entry, options);
  });
  return runTokenizer(`[^${separators.join('')}]`, readTokenLength(options));
}

function runTokenizer(characterClass: string, lengthMax: number): Tokenizer {
  const run = new RegExp(`${characterClass}{1,${lengthMax}}`, 'gu');
  return function* (text: string): Iterable<Token> {
    for (let position = 0, endOffset = 0; ; position++) {
      run.lastIndex = endOffset;
      const match = run.exec(text);
      if (match === null) return;
      const term = cut(match[0], lengthMax);
      endOffset = match.index + term.length;
      yield { term, position, startOffset: match.index, endOffset, type: 'word' };
    }
  };
}

/** Takes one unit more rather than split a surrogate pair. */
function cut(run: string, lengthMax: number): string {
  if (run.length <= lengthMax) return run;
  return run.slice(0, (run.codePointAt(lengthMax - 1) ?? 0) > 0xffff ? lengthMax + 1 : lengthMax);
}
