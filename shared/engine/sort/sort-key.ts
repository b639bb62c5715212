import type { SortValue } from '#proto/v1/search.js';
import type { JsonScalar } from '#shared/json/json.js';
import type { Scores } from '../kernels/kernels.js';
import type { Leaf } from '../segment/leaf.js';

/**
 * One level of a sort. A document has a value, which compares across segments, and a rank, which is a plain number
 * that holds within one. Ranks turn nearly all documents away before a value is made.
 */
export interface SortKey<Value = unknown> {
  readonly needsScores: boolean;
  /** Whether later documents tend to come first, as they do in a log sorted by descending time. */
  readonly favoursLate: boolean;
  /** It lives in the workspace, so only as long as its scope. `scores` will hold those of each window. */
  forLeaf(leaf: Leaf, scores: Scores): LeafKey<Value>;
  /** Negative if `a` comes first. */
  compare(a: Value, b: Value): number;
  toWire(value: Value): SortValue;
  /** Reads a value as a hit shows it, for `search_after`. */
  parse(value: JsonScalar | null): Value;
}

/** A lower rank comes first. Equal ranks stand for equal values if they are safe integers. */
export interface LeafKey<Value = unknown> {
  /** No document of the window has a lower rank. */
  bestRank(window: number): number;
  /** None has a higher one. With this, a later page skips the windows that earlier ones have used up. */
  worstRank?(window: number): number;
  /** Turns to a window, from whose start the documents below are numbered. */
  load(window: number): void;
  rank(doc: number): number;
  value(doc: number): Value;
  /** Any document with a higher rank comes after `value`. */
  rankOf(value: Value): number;
}
