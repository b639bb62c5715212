import { encodeFloat } from '#shared/json/float.js';
import type { Leaf } from '../segment/leaf.js';
import type { Segment } from '../segment/segment.js';
import { ConstantMatcher } from './matchers/constant.js';
import { AllFilter } from './matchers/filters.js';
import type { Filter, Matcher } from './matchers/matcher.js';

/** A query parsed for one snapshot of a shard: its terms are looked up and its weights are known. */
export interface Query {
  /** Undefined if nothing in the leaf can match. A matcher lives in the workspace, so only as long as its scope. */
  matcher(leaf: Leaf): Matcher | undefined;
  /** The query in Lucene's notation. */
  describe?(): string;
  /** How a document that matches, numbered within the leaf, came by its score. Call it through ./explain.ts. */
  explain?(leaf: Leaf, doc: number): Omit<Explanation, 'value'>;
}

export interface Explanation {
  readonly value: number;
  readonly description: string;
  readonly details: readonly Explanation[];
}

export const NOTHING: Query = { matcher: () => undefined, describe: () => 'MatchNoDocsQuery("")' };

export function constantQuery(
  score: number,
  filterOf: (segment: Segment, leaf: Leaf) => Filter | undefined,
  describe?: () => string,
): Query {
  return {
    describe: describe && (() => withBoost(describe(), score)),
    matcher(leaf) {
      const filter = filterOf(leaf.segment, leaf);
      return filter && new ConstantMatcher(leaf.segment.workspace.kernels, filter, score);
    },
  };
}

export function everything(score: number): Query {
  return constantQuery(
    score,
    (segment) => new AllFilter(segment),
    () => '*:*',
  );
}

export function withBoost(description: string, boost: number): string {
  return boost === 1 || boost === 0 ? description : `(${description})^${encodeFloat(boost)}`;
}
