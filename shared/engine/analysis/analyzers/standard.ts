import type { TermSink } from '../../indexing/document-sink.js';
import type { Token } from '../analyzer.js';
import { Chain } from '../chain.js';
import { lowerCase, lowercaseFilter } from '../filters/lowercase.js';
import { addTerm } from '../term-bytes.js';
import { standardTokenizer } from '../tokenizers/standard.js';
import {
  CONNECTOR,
  DIGIT,
  JOINS_DIGITS,
  JOINS_LETTERS,
  KEYCAP_BASE,
  LETTER,
  propertiesOf,
} from '../tokenizers/word-break.js';
import { TOKEN_LENGTH_DEFAULT } from '../tokenizers/token-length.js';
import { WordScanner } from '../tokenizers/word-scanner.js';

const ASCII_END = 0x80;
const WORD_PART = LETTER | DIGIT | CONNECTOR;
/** Only the general scanner can tell where this token ends. */
const UNDECIDED = -1;

const asciiProperties = new Int32Array(ASCII_END);
const asciiLowerCase = Uint8Array.from({ length: ASCII_END }, (_, code) =>
  String.fromCharCode(code).toLowerCase().charCodeAt(0),
);
const word = Buffer.alloc(TOKEN_LENGTH_DEFAULT);

/** The standard tokenizer and the lowercase filter, with a quick path for ASCII words, which indexes them without allocating. */
export class StandardAnalyzer extends Chain {
  private readonly scanner = new WordScanner(TOKEN_LENGTH_DEFAULT);

  constructor() {
    super(standardTokenizer(TOKEN_LENGTH_DEFAULT), [lowercaseFilter]);
    for (let code = 0; code < ASCII_END; code++) asciiProperties[code] = propertiesOf(code);
  }

  override tokens(text: string, countMax = Infinity): Token[] {
    const tokens: Token[] = [];
    for (let start = skipSeparators(text, 0); start < text.length && tokens.length < countMax;) {
      const code = text.charCodeAt(start);
      const length = code < ASCII_END && asciiProperties[code] & LETTER ? copyAsciiWord(text, start) : UNDECIDED;
      const isAscii = length !== UNDECIDED;
      const end = isAscii ? start + length : this.scanner.scan(text, start);
      if (end > start) {
        const term = isAscii ? text.slice(start, end).toLowerCase() : lowerCase(text.slice(start, end));
        const type = isAscii ? '<ALPHANUM>' : this.scanner.type;
        tokens.push({ term, position: tokens.length, startOffset: start, endOffset: end, type });
      }
      start = skipSeparators(text, Math.max(end, start + 1));
    }
    return tokens;
  }

  override index(text: string, sink: TermSink, firstPosition: number): void {
    let position = firstPosition;
    for (let start = skipSeparators(text, 0); start < text.length; start = skipSeparators(text, start)) {
      if (sink.addPlainWords !== undefined && text.charCodeAt(start) < ASCII_END) {
        start = skipSeparators(text, sink.addPlainWords(text, start, position));
        position = Math.max(position, sink.lastPosition + 1);
        if (start >= text.length) return;
      }
      const length = copyAsciiWord(text, start);
      if (length !== UNDECIDED) {
        sink.add(word, length, position++);
        start += length;
        continue;
      }
      const end = this.scanner.scan(text, start);
      if (end > start) addTerm(sink, lowerCase(text.slice(start, end)), position++);
      start = Math.max(end, start + 1);
    }
  }
}

/** Passes over ASCII that starts no token. */
function skipSeparators(text: string, start: number): number {
  for (; start < text.length; start++) {
    const code = text.charCodeAt(start);
    if (code >= ASCII_END || (asciiProperties[code] & (WORD_PART | KEYCAP_BASE)) !== 0) break;
  }
  return start;
}

/** Lower-cases the word at `start` into `word` and returns its length, provided that ASCII alone decides it. */
function copyAsciiWord(text: string, start: number): number {
  let previous = 0;
  let seen = 0;
  let at = start;
  for (; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if (code >= ASCII_END || at - start >= TOKEN_LENGTH_DEFAULT - 1) return UNDECIDED;
    const properties = asciiProperties[code];
    if ((properties & WORD_PART) === 0) {
      const joined = previous & ((properties & JOINS_LETTERS ? LETTER : 0) | (properties & JOINS_DIGITS ? DIGIT : 0));
      if (joined === 0 || at + 1 === text.length) break;
      const next = text.charCodeAt(at + 1);
      if (next >= ASCII_END) return UNDECIDED;
      if ((asciiProperties[next] & joined) === 0) break;
    }
    word[at - start] = asciiLowerCase[code];
    previous = properties;
    seen |= properties;
  }
  return seen & (LETTER | DIGIT) ? at - start : UNDECIDED;
}
