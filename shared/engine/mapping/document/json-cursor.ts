import {
  BACKSLASH,
  CARRIAGE_RETURN,
  LINE_FEED,
  LOWER_E,
  MINUS,
  PLUS,
  POINT,
  QUOTE,
  SPACE,
  TAB,
  UPPER_E,
  ZERO,
} from '#shared/text/ascii.js';
import type { Pointer } from '../../kernels/kernels.js';
import type { Workspace } from '../../kernels/workspace.js';

/** A longer document is not for this reader. */
export const WINDOW_BYTES = 128 << 10;
/** What `peek` gives at the document's end. */
export const END = -1;

/** So many digits, and any power of ten that they may be divided by, are exact as doubles. */
const EXACT_DIGITS_MAX = 15;
const POWERS_OF_TEN = Float64Array.from({ length: EXACT_DIGITS_MAX + 1 }, (_, exponent) => Number(`1e${exponent}`));

/**
 * Reads the tokens of documents that lie in one buffer. A method gives undefined for whatever it is not sure of, and
 * JSON.parse is then the judge. It lives in the workspace, so only as long as its scope.
 */
export class JsonCursor {
  at = 0;
  /** The document's ASCII strings lie from here, unescaped and end to end. */
  readonly strings: Pointer;
  stringsLength = 0;
  /** Whether the last number was written just as it prints. False may also mean that it would be costly to tell. */
  isCanonical = false;
  private end = 0;

  // The kernel reads a copy of the bytes from one offset to the other. Offset 0 would be at `origin`.
  private readonly window: Pointer;
  private from = 0;
  private to = 0;
  private origin: Pointer = 0;

  private readonly length: Pointer;

  constructor(
    readonly bytes: Buffer,
    private readonly workspace: Workspace,
  ) {
    this.window = workspace.allocate(WINDOW_BYTES + 8);
    this.strings = workspace.allocate(WINDOW_BYTES);
    this.length = workspace.allocate(4);
  }

  open(start: number, end: number): void {
    if (start < this.from || end > this.to) this.slideTo(start);
    this.at = start;
    this.end = end;
    this.stringsLength = 0;
  }

  /** The next byte that is not white space. */
  peek(): number {
    for (; this.at < this.end; this.at++) {
      const byte = this.bytes[this.at];
      if (byte > SPACE || !(byte === SPACE || byte === LINE_FEED || byte === CARRIAGE_RETURN || byte === TAB))
        return byte;
    }
    return END;
  }

  skip(byte: number): boolean {
    if (this.peek() !== byte) return false;
    this.at++;
    return true;
  }

  skipAll(expected: Uint8Array): boolean {
    const { bytes, at } = this;
    if (at + expected.length > this.end) return false;
    for (let i = 0; i < expected.length; i++) if (bytes[at + i] !== expected[i]) return false;
    this.at += expected.length;
    return true;
  }

  /** At a quote. Adds the string to `strings`, if it is ASCII with no rare escape. */
  takeAscii(): boolean {
    const { kernels, u32 } = this.workspace;
    const { origin, length } = this;
    const after = kernels.readAsciiString(origin + this.at + 1, this.strings + this.stringsLength, length) >>> 0;
    if (after === 0 || after - origin > this.end) return false;
    this.at = after - origin;
    this.stringsLength += u32[length >>> 2];
    return true;
  }

  /** All of `strings`. A part of one string costs far less than a string of its own. */
  asciiText(): string {
    return this.workspace.u8.toString('latin1', this.strings, this.strings + this.stringsLength);
  }

  /** At a quote. */
  string(): string | undefined {
    const { bytes, at: start, end } = this;
    let isLiteral = true;
    let at = start + 1;
    for (; at < end && bytes[at] !== QUOTE; at++) {
      if (bytes[at] < SPACE || bytes[at] === BACKSLASH) isLiteral = false;
      if (bytes[at] === BACKSLASH) at++;
    }
    if (at >= end) return undefined;
    this.at = at + 1;
    const content = bytes.toString('utf8', start + 1, at);
    if (content.includes('\ufffd')) return undefined;
    try {
      return isLiteral ? content : (JSON.parse(`"${content}"`) as string);
    } catch {
      return undefined;
    }
  }

  number(): number | undefined {
    const start = this.at;
    const isNegative = this.skipHere(MINUS);
    const first = this.at;
    let digits = this.digits(0);
    const wholeCount = this.at - first;
    if (wholeCount === 0 || (wholeCount > 1 && this.bytes[first] === ZERO)) return undefined;

    let fractionCount = 0;
    if (this.skipHere(POINT)) {
      digits = this.digits(digits);
      fractionCount = this.at - first - wholeCount - 1;
      if (fractionCount === 0) return undefined;
    }
    const hasExponent = this.skipHere(LOWER_E) || this.skipHere(UPPER_E);
    if (hasExponent || wholeCount + fractionCount > EXACT_DIGITS_MAX) return this.longNumber(start, hasExponent);
    this.isCanonical = fractionCount === 0 && !(isNegative && digits === 0);
    return (isNegative ? -digits : digits) / POWERS_OF_TEN[fractionCount];
  }

  private longNumber(start: number, hasExponent: boolean): number | undefined {
    if (hasExponent && !this.skipHere(MINUS)) this.skipHere(PLUS);
    this.digits(0);
    this.isCanonical = false;
    const value = Number(this.bytes.toString('latin1', start, this.at));
    return Math.abs(value) <= Number.MAX_SAFE_INTEGER ? value : undefined;
  }

  /** Appends them to `value`. */
  private digits(value: number): number {
    const { bytes, end } = this;
    let { at } = this;
    for (; at < end && (bytes[at] - ZERO) >>> 0 <= 9; at++) value = 10 * value + (bytes[at] - ZERO);
    this.at = at;
    return value;
  }

  private skipHere(byte: number): boolean {
    if (this.at === this.end || this.bytes[this.at] !== byte) return false;
    this.at++;
    return true;
  }

  private slideTo(start: number): void {
    const { bytes } = this;
    const { u8 } = this.workspace;
    // V8 copies into shared memory a byte at a time, unless both sides are aligned alike.
    const first = this.window + ((bytes.byteOffset + start) & 7);
    this.from = start;
    this.to = Math.min(bytes.length, start + WINDOW_BYTES);
    this.origin = first - start;
    u8.set(bytes.subarray(start, this.to), first);
    // A string that is never closed ends here.
    u8[this.origin + this.to] = 0;
  }
}
