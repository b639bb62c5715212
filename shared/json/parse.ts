// JSON.parse judges all text and builds nearly all values. The reader here only repeats its work where a number needs
// its spelling. lossless-json's own parser cannot do that: it takes a `__proto__` key for the object's prototype.
import { PleiadError } from '../errors/error.js';
import { BACKSLASH, SPACE } from '../text/ascii.js';
import { ExactNumber, type Json, type JsonObject } from './json.js';
import { setMember } from './members.js';

/** Arrays and objects nest at most this deep, so that code may recurse over any parsed value. */
export const JSON_DEPTH_MAX = 1000;

/** As JSON.parse, but an integer too long for a double is an ExactNumber. */
export function parseJson(text: string): Json {
  const value = parseRounded(text);
  return hasHugeNumber(value, 0) ? new SpellingReader(text, isHugeInteger).value(0) : value;
}

/** As JSON.parse, but every number that a double would spell differently, such as `1.10`, is an ExactNumber. */
export function parseExact(text: string): Json {
  const value = parseRounded(text);
  const needsSpelling = hasHugeNumber(value, 0) || (hasNumber(value) && mayRespellNumbers(text));
  return needsSpelling ? new SpellingReader(text, isRespelled).value(0) : value;
}

/** A fraction that ends in 0 or starts with six, an exponent, more digits than a double keeps, or minus zero. */
const RESPELLED_NUMBER = /(?:\.\d*0|\.0{6}\d+|\d[eE][-+]?\d+|[\d.]{16}|-0)\s*(?:[,\]}]|$)/;

/** False if `parseExact` surely gives what JSON.parse does. */
export function mayRespellNumbers(text: string): boolean {
  return RESPELLED_NUMBER.test(text);
}

/** JSON.parse, with a 400 for bad text. The caller must bound the depth to which it follows the value. */
export function parseRounded(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch (error) {
    throw malformed((error as Error).message);
  }
}

export function checkDepth(depth: number): void {
  if (depth >= JSON_DEPTH_MAX) throw malformed(`JSON is nested deeper than [${JSON_DEPTH_MAX}] levels`);
}

/** For a part of what `parseRounded` gave that the caller does not follow. */
export function checkNesting(value: Json, depth: number): void {
  hasHugeNumber(value, depth);
}

function malformed(reason: string): PleiadError {
  return new PleiadError(400, 'json_parse_exception', reason);
}

/** Visits every value, and so checks the depth too. */
function hasHugeNumber(value: unknown, depth: number): boolean {
  if (typeof value === 'number') return Math.abs(value) > Number.MAX_SAFE_INTEGER;
  if (typeof value !== 'object' || value === null) return false;
  checkDepth(depth);
  for (const child of Array.isArray(value) ? value : Object.values(value)) {
    if (hasHugeNumber(child, depth + 1)) return true;
  }
  return false;
}

/** Cheaper than a search of the text, which a log line's digits slow down. */
function hasNumber(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'number';
  return (Array.isArray(value) ? value : Object.values(value)).some(hasNumber);
}

function isHugeInteger(spelling: string, value: number): boolean {
  return !Number.isFinite(value) || (!Number.isSafeInteger(value) && /^-?\d+$/.test(spelling));
}

function isRespelled(spelling: string, value: number): boolean {
  return String(value) !== spelling || isHugeInteger(spelling, value);
}

const NUMBER = /[-+.\deE]+/y;

/** Reads text that is known to be valid JSON. */
class SpellingReader {
  private position = 0;

  constructor(
    private readonly text: string,
    private readonly keepsSpelling: (spelling: string, value: number) => boolean,
  ) {}

  value(depth: number): Json {
    switch (this.peek()) {
      case '{':
        return this.object(depth);
      case '[':
        return this.array(depth);
      case '"':
        return this.string();
      case 't':
        return this.literal(true);
      case 'f':
        return this.literal(false);
      case 'n':
        return this.literal(null);
      default:
        return this.number();
    }
  }

  private object(depth: number): JsonObject {
    checkDepth(depth);
    const object: JsonObject = {};
    while (this.hasItemBefore('}')) {
      const key = this.string();
      this.position = this.text.indexOf(':', this.position) + 1;
      setMember(object, key, this.value(depth + 1));
    }
    return object;
  }

  private array(depth: number): Json[] {
    checkDepth(depth);
    const array: Json[] = [];
    while (this.hasItemBefore(']')) array.push(this.value(depth + 1));
    return array;
  }

  /** Steps over an opening bracket or a comma, and over `closer` if that comes next. */
  private hasItemBefore(closer: string): boolean {
    if (this.peek() !== closer) this.position++;
    if (this.peek() !== closer) return true;
    this.position++;
    return false;
  }

  private string(): string {
    const start = this.position;
    let end = this.text.indexOf('"', start + 1);
    while (this.isEscaped(end)) end = this.text.indexOf('"', end + 1);
    this.position = end + 1;
    const content = this.text.slice(start + 1, end);
    return content.includes('\\') ? (JSON.parse(this.text.slice(start, end + 1)) as string) : content;
  }

  private isEscaped(position: number): boolean {
    let backslashes = 0;
    while (this.text.charCodeAt(position - backslashes - 1) === BACKSLASH) backslashes++;
    return backslashes % 2 === 1;
  }

  private literal(value: boolean | null): Json {
    this.position += String(value).length;
    return value;
  }

  private number(): Json {
    NUMBER.lastIndex = this.position;
    NUMBER.test(this.text);
    const spelling = this.text.slice(this.position, NUMBER.lastIndex);
    this.position = NUMBER.lastIndex;
    const value = Number(spelling);
    return this.keepsSpelling(spelling, value) ? new ExactNumber(spelling) : value;
  }

  /** The next character that is not white space. */
  private peek(): string {
    while (this.text.charCodeAt(this.position) <= SPACE) this.position++;
    return this.text[this.position];
  }
}
