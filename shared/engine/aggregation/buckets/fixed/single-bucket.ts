import type { Leaf } from '../../../segment/leaf.js';
import type { Aggregation, BlockCollector, CollectContext } from '../../aggregation.js';
import type { AggregationGroup, GroupSchema } from '../../group.js';
import { type BucketPartial, docCountOf, FixedBuckets, reduceBucket } from './fixed-buckets.js';

/** One bucket under each parent bucket, with that parent's number. */
export interface Bucket {
  /** What it returns counts a block's documents and hands them to the sub-aggregations. */
  forLeaf(leaf: Leaf): BlockCollector;
}

/**
 * Decides which documents fall in the bucket: given those of the parent buckets, it feeds `bucket`, at once or in
 * `context.afterMatches`. It may build its blocks in any array of `context.scratch`.
 */
export type Selector = (context: CollectContext, bucket: Bucket) => (leaf: Leaf) => BlockCollector;

export type SingleBucketAggregation = Aggregation<BucketPartial, GroupSchema>;

/** `below` changes what the sub-aggregations know of their surroundings. */
export function singleBucket(
  children: AggregationGroup,
  select: Selector,
  below = (context: CollectContext): CollectContext => context,
): SingleBucketAggregation {
  return {
    children,
    collector(context) {
      // The selector is made first, so that its `afterMatches` runs before those of the sub-aggregations.
      const forLeaf = select(context, {
        forLeaf(leaf) {
          const collect = buckets.forLeaf(leaf);
          return (block) => collect(block, 0);
        },
      });
      const buckets = new FixedBuckets(1, children, below(context));
      return { schema: buckets.children.schema, forLeaf, partial: (parent) => buckets.partial(parent) };
    },
    reducer(schemas, context) {
      const reducer = children.reducer(schemas, context);
      return { reduce: (partials) => reduceBucket(partials, reducer) };
    },
    metric: (name) => (name === undefined || name === 'doc_count' ? { read: docCountOf } : undefined),
    childrenOf: ([, partial]) => partial,
  };
}
