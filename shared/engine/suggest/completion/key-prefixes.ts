// The dictionary as a trie: which beginnings of keys answer to what was typed.
import { type Automaton, DEAD, START } from '../../automaton/automaton.js';
import { encodeCodePoint } from '../../automaton/intersect.js';
import { compareBytes } from '../../encoding/byte-reader.js';
import type { TermCursor } from '../../segment/terms/term-cursor.js';
import { END } from './entry.js';

/** No UTF-8 text has this byte, so it leads past all the keys that start in one way. */
const BEYOND = Uint8Array.of(0xff);

export interface KeyPrefix {
  readonly bytes: Buffer;
  /** Added to the factor of the weights. */
  readonly boost: number;
}

export interface KeyMatcher {
  readonly boostMax: number;
  /** The prefixes, among the keys that follow `base`, whose completions are wanted. It may move the cursor. */
  prefixes(cursor: TermCursor, base: Buffer): Iterable<KeyPrefix>;
}

export function exactly(key: string): KeyMatcher {
  const only = [{ bytes: Buffer.from(key), boost: 0 }];
  return { boostMax: 0, prefixes: () => only };
}

/** The shortest prefixes that an automaton accepts. The more one has in common with `typed`, the higher its boost. */
export function acceptedBy(automaton: Automaton, typed: string, checkpoint: () => void): KeyMatcher {
  const typedBytes = Buffer.from(typed);
  return {
    boostMax: typedBytes.length,
    *prefixes(cursor, base) {
      for (cursor.seek(base); startsWith(cursor, base);) {
        checkpoint();
        const term = cursor.term();
        const key = term.toString('utf8', base.length, term.indexOf(END, base.length));
        const { read, isAccepted, next } = follow(automaton, key);
        const bytes = Buffer.from(read);
        if (isAccepted) yield { bytes, boost: commonLength(bytes, typedBytes) };
        cursor.seek(Buffer.concat([base, bytes, next === undefined ? BEYOND : encodeCodePoint(next)]));
      }
    },
  };
}

/** Each distinct run of bytes that starts with `prefix` and reaches to the next `END`. */
export function* wholeValues(cursor: TermCursor, prefix: Buffer): Iterable<Buffer> {
  for (cursor.seek(prefix); startsWith(cursor, prefix);) {
    const term = cursor.term();
    const end = term.indexOf(END, prefix.length);
    yield term.subarray(0, end + 1);
    cursor.seek(Buffer.concat([term.subarray(0, end), Uint8Array.of(END + 1)]));
  }
}

export function startsWith({ isDone, bytes, length }: TermCursor, prefix: Uint8Array): boolean {
  return !isDone && length >= prefix.length && compareBytes(bytes, 0, prefix.length, prefix, 0, prefix.length) === 0;
}

/** Reads a key until the automaton has decided. `next` is the least character after `read` that is still worth trying. */
function follow(automaton: Automaton, key: string): { read: string; isAccepted: boolean; next?: number } {
  let [read, state, stuckAt] = ['', START, END];
  for (const character of key) {
    if (automaton.accepts(state)) break;
    const codePoint = character.codePointAt(0) ?? 0;
    const following = automaton.step(state, codePoint);
    if (following === DEAD) {
      stuckAt = codePoint;
      break;
    }
    state = following;
    read += character;
  }
  if (automaton.accepts(state)) return { read, isAccepted: true };
  return { read, isAccepted: false, next: automaton.nextViable(state, stuckAt) };
}

function commonLength(a: Uint8Array, b: Uint8Array): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
