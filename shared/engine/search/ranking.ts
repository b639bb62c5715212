import type { SortValue } from '#proto/v1/search.js';
import type { Matcher } from '../query/matchers/matcher.js';
import type { Leaf } from '../segment/leaf.js';

export interface RankedDoc {
  /** Its number in the snapshot, which also breaks ties. */
  readonly doc: number;
  readonly score?: number;
  readonly sort: SortValue[];
}

/** Finds the best matches of a search, and counts them as far as is wanted. */
export interface Ranking {
  /** The order in which it would like the leaves. */
  order(leaves: readonly Leaf[]): readonly Leaf[];
  collect(leaf: Leaf, matcher: Matcher): void;
  /** The best first. */
  finish(): RankedDoc[];
}
