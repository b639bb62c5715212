// Estimates of the memory that a body takes once it is parsed, beside its own bytes. They are made before it is.
import { COMMA, LINE_FEED, OPEN_BRACE, OPEN_BRACKET, SPACE } from '#shared/text/ascii.js';

/** A smaller body is not worth looking at. */
const EXAMINED_BYTES_MIN = 16 << 10;
const SMALL_BODY_FACTOR = 4;
/** As text, as the strings within it, and on its way to a worker. */
const TEXT_COPIES = 3;
/** A word of a text counts as a value, since it may become a term. */
const VALUE_BYTES = 48;
/** Half of a bulk item with its result and its part of the reply. */
const LINE_BYTES = 350;
/** Ordinary documents are parsed one by one, and are soon garbage. */
const LONG_LINE_BYTES = 64 << 10;

export function weighJson(body: Buffer): number {
  if (body.length < EXAMINED_BYTES_MIN) return body.length * SMALL_BODY_FACTOR;
  let values = 0;
  // An iterator is several times slower here.
  for (let i = 0; i < body.length; i++) {
    const byte = body[i];
    if (byte === COMMA || byte === OPEN_BRACE || byte === OPEN_BRACKET) values++;
    else if (byte === SPACE && body[i - 1] > SPACE) values++;
  }
  return body.length * TEXT_COPIES + values * VALUE_BYTES;
}

export function weighBulk(body: Buffer): number {
  let lines = 0;
  let heaviestLine = 0;
  for (let start = 0; start < body.length; lines++) {
    const lineFeed = body.indexOf(LINE_FEED, start);
    const end = lineFeed < 0 ? body.length : lineFeed;
    if (end - start > LONG_LINE_BYTES) heaviestLine = Math.max(heaviestLine, weighJson(body.subarray(start, end)));
    start = end + 1;
  }
  return lines * LINE_BYTES + heaviestLine;
}
