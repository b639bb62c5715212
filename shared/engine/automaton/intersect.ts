import type { TermCursor } from '../segment/terms/term-cursor.js';
import { type Automaton, DEAD, START } from './automaton.js';

const TERMS_PER_CHECKPOINT = 1024;

/**
 * Calls `take` with the cursor at each term that the automaton accepts, in order, until it returns false.
 * Where a term's prefix leads nowhere, the cursor seeks past all the terms that cannot be accepted either.
 */
export function intersect(
  automaton: Automaton,
  cursor: TermCursor,
  checkpoint: () => void,
  take: (state: number) => boolean | void,
): void {
  const path = new Path(automaton);
  cursor.seek(new Uint8Array(0));
  for (let visited = 1; !cursor.isDone; visited++) {
    if (visited % TERMS_PER_CHECKPOINT === 0) checkpoint();
    const state = path.follow(cursor.bytes, cursor.length);
    if (state !== DEAD) {
      if (automaton.accepts(state) && take(state) === false) return;
      cursor.next();
      continue;
    }
    const target = path.nextViablePrefix(cursor.bytes);
    if (target === undefined) return;
    cursor.seek(target);
  }
}

/** The way that one term took through an automaton. */
class Path {
  // For each character: where it starts, what it is, and the state before it.
  private readonly offsets: number[] = [];
  private readonly codePoints: number[] = [];
  private readonly states: number[] = [];
  private depth = 0;

  constructor(private readonly automaton: Automaton) {}

  /** The state after a term in UTF-8. */
  follow(bytes: Uint8Array, length: number): number {
    let state = START;
    let depth = 0;
    for (let at = 0; at < length && state !== DEAD; depth++) {
      this.offsets[depth] = at;
      this.states[depth] = state;
      let codePoint = bytes[at++];
      if (codePoint >= 0x80) {
        const following = Math.clz32(~(codePoint << 24)) - 1;
        codePoint &= 0x3f >> following;
        for (let i = 0; i < following; i++) codePoint = (codePoint << 6) | (bytes[at++] & 0x3f);
      }
      this.codePoints[depth] = codePoint;
      state = this.automaton.step(state, codePoint);
    }
    this.depth = depth;
    return state;
  }

  /** After a term that died: the least text above it that is still alive. */
  nextViablePrefix(bytes: Uint8Array): Uint8Array | undefined {
    for (let depth = this.depth - 1; depth >= 0; depth--) {
      const next = this.automaton.nextViable(this.states[depth], this.codePoints[depth]);
      if (next === undefined) continue;
      const kept = this.offsets[depth];
      if (next >= 0x80) return Buffer.concat([bytes.subarray(0, kept), encodeCodePoint(next)]);
      const target = bytes.slice(0, kept + 1);
      target[kept] = next;
      return target;
    }
    return undefined;
  }
}

/** No term holds a surrogate, so the first code point after them stands in for one. */
export function encodeCodePoint(codePoint: number): Buffer {
  return Buffer.from(String.fromCodePoint(codePoint >= 0xd800 && codePoint < 0xe000 ? 0xe000 : codePoint));
}
