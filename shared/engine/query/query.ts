import type { Leaf } from '../segment/leaf.js';
import type { Segment } from '../segment/segment.js';
import { ConstantMatcher } from './matchers/constant.js';
import { AllFilter } from './matchers/filters.js';
import type { Filter, Matcher } from './matchers/matcher.js';

/** A query parsed for one snapshot of a shard: its terms are looked up and its weights are known. */
export interface Query {
  /** Undefined if nothing in the leaf can match. A matcher lives in the workspace, so only as long as its scope. */
  matcher(leaf: Leaf): Matcher | undefined;
}

export const NOTHING: Query = { matcher: () => undefined };

export function constantQuery(score: number, filterOf: (segment: Segment, leaf: Leaf) => Filter | undefined): Query {
  return {
    matcher(leaf) {
      const filter = filterOf(leaf.segment, leaf);
      return filter && new ConstantMatcher(leaf.segment.workspace.kernels, filter, score);
    },
  };
}

export function everything(score: number): Query {
  return constantQuery(score, (segment) => new AllFilter(segment));
}
