// The texts within a few edits of a word. A state is the last row of the table that computes the edit distance. Entries
// are capped just above the limit, so there are few distinct rows, and each is computed once.
import { Automaton, codePointsOf } from './automaton.js';

export interface Edits {
  readonly editsMax: number;
  /** So many leading characters must be the word's own. */
  readonly prefixLength: number;
  /** Whether swapping two neighbours is one edit. */
  readonly transpositions: boolean;
}

export interface EditState {
  /** How much of the fixed prefix has been read. */
  readonly fixed: number;
  /** By length of a prefix of the rest of the word: its distance from what has been read. */
  readonly row: readonly number[];
  /** The same, if the next character completes a swap. */
  readonly swaps: readonly number[];
}

const STATES_MAX = 50_000;

export function levenshteinAutomaton(
  word: string,
  { editsMax, prefixLength, transpositions }: Edits,
): Automaton<EditState> {
  const whole = codePointsOf(word);
  const [prefix, rest] = [whole.slice(0, prefixLength), whole.slice(prefixLength)];
  const tooFar = editsMax + 1;
  const firstRow = Array.from({ length: rest.length + 1 }, (_, length) => Math.min(length, tooFar));

  const step = (state: EditState, codePoint: number): EditState | undefined => {
    const { fixed, row: above } = state;
    if (fixed < prefix.length) return codePoint === prefix[fixed] ? { ...state, fixed: fixed + 1 } : undefined;
    const row = [Math.min(above[0] + 1, tooFar)];
    const swaps = [tooFar];
    for (let length = 1; length <= rest.length; length++) {
      const isSame = rest[length - 1] === codePoint;
      const swapped = rest[length - 2] === codePoint ? state.swaps[length] : tooFar;
      row.push(Math.min(above[length - 1] + (isSame ? 0 : 1), above[length] + 1, row[length - 1] + 1, swapped, tooFar));
      swaps.push(transpositions && isSame && length > 1 ? Math.min(above[length - 2] + 1, tooFar) : tooFar);
    }
    return row.some((distance) => distance < tooFar) ? { fixed, row, swaps } : undefined;
  };

  return new Automaton<EditState>(
    {
      start: { fixed: 0, row: firstRow, swaps: firstRow.map(() => tooFar) },
      boundaries: whole.flatMap((codePoint) => [codePoint, codePoint + 1]),
      step,
      accepts: (state) => state.fixed === prefix.length && editsOf(state) < tooFar,
      key: ({ fixed, row, swaps }) => `${fixed}:${row.join('')}${swaps.join('')}`,
    },
    STATES_MAX,
  );
}

/** How far from the word the text is that led to an accepting state. */
export function editsOf({ row }: EditState): number {
  return row[row.length - 1];
}
