import type { ReduceContext } from '../../aggregation.js';
import type { GroupReducer } from '../../group.js';
import type { Result } from '../../result.js';
import { type BucketPartial, reduceBucket } from './fixed-buckets.js';

/** Joins each shard's list of buckets, place by place. Each result starts with the members of its head. */
export function reduceListed(
  heads: readonly Result[],
  partials: readonly (readonly BucketPartial[])[],
  children: GroupReducer,
  context: ReduceContext,
): Result[] {
  context.countBuckets(heads.length);
  return heads.map((head, place) => {
    const ofShards = partials.map((buckets) => buckets[place]);
    return { ...head, ...reduceBucket(ofShards, children) };
  });
}

export function keyedBy(names: readonly string[], buckets: readonly Result[]): Map<string, Result> {
  return new Map(buckets.map((bucket, place) => [names[place], bucket]));
}
