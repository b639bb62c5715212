import type { Numeric } from '../../numeric.js';
import { type GroupPartial, ofMember } from '../group.js';
import type { BucketView } from './order.js';

/** What the shards sent under one key. The sub-aggregations are reduced only if the bucket reaches the reply. */
export interface MergedBucket<Key extends Numeric | string> {
  readonly key: Key;
  docCount: number;
  readonly children: GroupPartial[];
}

export const mergedBucketView: BucketView<MergedBucket<Numeric | string>> = {
  compareKeys: (a, b) => (a.key < b.key ? -1 : Number(a.key > b.key)),
  docCount: (bucket) => bucket.docCount,
  partialsOf: (bucket, child) => ofMember(bucket.children, child),
};
