// The dictionary as a trie: which beginnings of keys answer to what was typed.
import { type Automaton, DEAD, START } from '../../automaton/automaton.js';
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

/** Gives the prefixes, among the keys that follow `base`, whose completions are wanted. It may move the cursor. */
export type KeyMatcher = (cursor: TermCursor, base: Buffer) => Iterable<KeyPrefix>;

export function exactly(key: string): KeyMatcher {
  const prefixes = [{ bytes: Buffer.from(key), boost: 0 }];
  return () => prefixes;
}

/** The shortest prefixes that an automaton accepts. The more one has in common with `typed`, the higher its boost. */
export function acceptedBy(automaton: Automaton, typed: string, checkpoint: () => void): KeyMatcher {
  const typedBytes = Buffer.from(typed);
  return function* (cursor, base) {
    for (cursor.seek(base); startsWith(cursor, base);) {
      checkpoint();
      const term = cursor.term();
      const key = term.toString('utf8', base.length, term.indexOf(END, base.length));
      const { read, state } = follow(automaton, key);
      const bytes = Buffer.from(read);
      const isAccepted = state !== DEAD && automaton.accepts(state);
      if (isAccepted) yield { bytes, boost: commonLength(bytes, typedBytes) };
      // A key that ran out undecided may still be the start of others.
      cursor.seek(Buffer.concat([base, bytes, isAccepted || state === DEAD ? BEYOND : Uint8Array.of(END + 1)]));
    }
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

/** Reads a key until the automaton has decided. */
function follow(automaton: Automaton, key: string): { read: string; state: number } {
  let [read, state] = ['', START];
  for (const character of key) {
    if (state === DEAD || automaton.accepts(state)) break;
    state = automaton.step(state, character.codePointAt(0) ?? 0);
    read += character;
  }
  return { read, state };
}

function commonLength(a: Uint8Array, b: Uint8Array): number {
  let length = 0;
  while (length < a.length && a[length] === b[length]) length++;
  return length;
}
