// Tokenizers whose tokens are the runs of one kind of character.
import type { Token, Tokenizer } from '../analyzer.js';
import { TOKEN_LENGTH_DEFAULT } from './token-length.js';

/** Anything but Java's white space, which leaves out the spaces that do not break. */
const NOT_WHITESPACE = String.raw`[^\t-\r\x1c-\x20\u1680\u2000-\u2006\u2008-\u200a\u2028\u2029\u205f\u3000]`;

export const letterTokenizer = runTokenizer(String.raw`\p{L}`, TOKEN_LENGTH_DEFAULT);

export function whitespaceTokenizer(lengthMax: number): Tokenizer {
  return runTokenizer(NOT_WHITESPACE, lengthMax);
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
