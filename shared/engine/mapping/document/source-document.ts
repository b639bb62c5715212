import { isUtf8 } from 'node:buffer';
import type { PleiadError } from '#shared/errors/error.js';
import { illegalArgument } from '#shared/errors/common.js';
import { isExactNumber, isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { mayRespellNumbers, parseExact, parseRounded } from '#shared/json/parse.js';
import { mapperParsing } from '../errors.js';

/** An object or an array, by its keys or indices. */
export type Container = Record<string | number, Json>;

/** A document as JSON.parse reads it, which is several times faster than keeping each number's spelling. */
export class SourceDocument {
  readonly root: JsonObject;
  private readonly text: string;
  private hasSpellings = false;

  constructor(source: Buffer) {
    this.text = source.toString();
    if (this.text.includes('\ufffd') && !isUtf8(source)) {
      throw mapperParsing('failed to parse', illegalArgument('the document is not valid UTF-8'));
    }
    const root = this.parse();
    if (!isObject(root)) throw mapperParsing('failed to parse', illegalArgument('a document must be a JSON object'));
    this.root = root;
  }

  /** Puts an ExactNumber, in place, wherever JSON.parse has lost a spelling. */
  restoreSpellings(): void {
    if (this.hasSpellings) return;
    this.hasSpellings = true;
    if (mayRespellNumbers(this.text)) copyExactNumbers(parseExact(this.text) as Container, this.root as Container);
  }

  private parse(): Json {
    try {
      return parseRounded(this.text);
    } catch (error) {
      if (this.text.trim() === '') throw mapperParsing('failed to parse, document is empty');
      throw mapperParsing('failed to parse', error as PleiadError);
    }
  }
}

function copyExactNumbers(from: Container, to: Container): void {
  for (const [key, value] of Object.entries(from)) {
    if (isExactNumber(value)) to[key] = value;
    else if (typeof value === 'object' && value !== null) copyExactNumbers(value as Container, to[key] as Container);
  }
}
