/**
 * A completion is a term of the field's dictionary, whose postings are the documents that offer it.
 *
 *   term    = tier: u8 | context | key | 00 | weight: u32, big-endian | text
 *   tier    = how many bits the weight has
 *   context = its place in the mapping: u8 | value | 00, if the field has contexts
 *   key     = the analysed text, with 1f between its words
 *
 * Example: "Go West" of weight 5 is `03` "go" `1f` "west" `00 00000005` "Go West".
 *
 * A search goes through the tiers from the heaviest, and leaves the rest once none of them can make its list. So a
 * short prefix costs little more than a long one.
 */
import type { Token } from '../../analysis/analyzer.js';

export const END = 0;
export const SEPARATOR = '\x1f';
export const TIER_MAX = 31;
const WEIGHT_BYTES = 4;
/** Synonyms multiply the keys of a text. */
const KEYS_MAX = 256;

export interface KeyOptions {
  readonly keepsSeparators: boolean;
  /** A stop word that was dropped still has to be typed. */
  readonly keepsHoles: boolean;
}

export function weightMaxOf(tier: number): number {
  return 2 ** tier - 1;
}

/** Without the `END` that follows a whole value. */
export function contextPrefix(place: number, value: string): Buffer {
  return Buffer.concat([Uint8Array.of(place), Buffer.from(value)]);
}

/** `context` is empty, or ends with `END`. */
export function encodeEntry(context: Uint8Array, key: string, weight: number, text: string): Buffer {
  const weightBytes = Buffer.alloc(1 + WEIGHT_BYTES);
  weightBytes.writeUInt32BE(weight, 1);
  return Buffer.concat([
    Uint8Array.of(32 - Math.clz32(weight)),
    context,
    Buffer.from(key),
    weightBytes,
    Buffer.from(text),
  ]);
}

/** Without making an object of a term that may be too light. */
export function weightOf(term: Uint8Array, keyStart: number): number {
  let at = keyStart;
  while (term[at] !== END) at++;
  return (term[at + 1] << 24) | (term[at + 2] << 16) | (term[at + 3] << 8) | term[at + 4];
}

export function decodeEntry(term: Buffer, keyStart: number): { key: string; text: string } {
  const keyEnd = term.indexOf(END, keyStart);
  return {
    key: term.toString('utf8', keyStart, keyEnd),
    text: term.toString('utf8', keyEnd + 1 + WEIGHT_BYTES),
  };
}

/** One for each path through the tokens. */
export function keysOf(tokens: readonly Token[], { keepsSeparators, keepsHoles }: KeyOptions): string[] {
  const separator = keepsSeparators ? SEPARATOR : '';
  const reaching = new Map<number, string[]>([[0, ['']]]);
  let furthest = 0;
  for (const { term, position, positionLength = 1 } of tokens) {
    const holes = reaching.has(position) ? 0 : position - furthest;
    const lead = separator.repeat(keepsHoles ? Math.max(0, holes) : 0);
    const before = reaching.get(position) ?? (reaching.get(furthest) ?? []).map((key) => key + lead);
    reaching.set(position, before);
    const end = position + positionLength;
    const longer = before.map((key) => key + term + separator);
    reaching.set(end, [...(reaching.get(end) ?? []), ...longer].slice(0, KEYS_MAX));
    furthest = Math.max(furthest, end);
  }
  if (tokens.length === 0) return [];
  return [...new Set(reaching.get(furthest))].map((key) => key.slice(0, key.length - separator.length));
}
