import type { Bits, Scores } from '../../kernels/kernels.js';

/** The floor that drops nothing, as no score is negative. */
export const NO_FLOOR = -1;

/**
 * A query bound to one segment. It works on a window of 4,096 documents at a time, so the calls between matchers are
 * few and the loops are in the kernels. Windows may come in any order, though ascending is the fastest.
 * It knows nothing of deletions: the caller offers only live documents.
 */
export interface Matcher {
  /** Ranks the clauses of a conjunction: the cheapest goes first, and leaves the others less to do. */
  readonly cost: number;
  /** At least this many documents match. */
  readonly countMin: number;
  /** At most this many do. */
  readonly countMax: number;

  /** A window from `window` on such that none before it has a match; END if none is left. */
  nextWindow(window: number): number;
  /** No match in the window scores more. */
  maxScore(window: number): number;
  /** Narrows `hits`, which is not empty, to the matches. Returns false, leaving `hits` undefined, if none is left. */
  narrow(window: number, hits: Bits): boolean;
  /** As `narrow`, and writes the score of each hit. It may drop those that score no more than `floor`. */
  score(window: number, hits: Bits, scores: Scores, floor: number): boolean;

  // Short cuts for a disjunction, where a matcher has them.
  /** Sets the bits of all its matches. */
  mark?(window: number, bits: Bits): void;
  /** Adds its matches among `hits`, which it uses up, to `known`, and its scores to theirs. */
  addScores?(window: number, hits: Bits, known: Bits, scores: Scores): void;
}

/** The half of a matcher that says which documents match. */
export type Filter = Omit<Matcher, 'maxScore' | 'score' | 'addScores'>;
