import type { SortValue } from '#proto/v1/search.js';
import type { Matcher } from '../query/matchers/matcher.js';
import type { Leaf } from '../segment/leaf.js';

export interface RankedDoc {
  /** Its number in the snapshot, which also breaks ties. */
  readonly doc: number;
  readonly score?: number;
  readonly sort: SortValue[];
  /** The value that it is collapsed on, as JSON. */
  readonly group?: string;
}

/** Finds the best matches of a search, and counts them as far as is wanted. */
export interface Ranking {
  /** The highest score of any match, where that is known and the best match need not have it. */
  readonly maxScore?: number;
  /** The order in which it would like the leaves. */
  order(leaves: readonly Leaf[]): readonly Leaf[];
  collect(leaf: Leaf, matcher: Matcher): void;
  /** The best first. */
  finish(): RankedDoc[];
}
