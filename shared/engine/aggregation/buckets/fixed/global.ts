import { everything } from '../../../query/query.js';
import { forEachLeaf, forEachMatch } from '../../../search/scan.js';
import type { CollectContext, Definition } from '../../aggregation.js';
import { cannotExecute } from '../../errors.js';
import { type Bucket, singleBucket, type SingleBucketAggregation } from './single-bucket.js';

const ALL = everything(1);

export function parseGlobal({ name, children, ancestors }: Definition): SingleBucketAggregation {
  if (ancestors.length > 0) {
    throw cannotExecute(
      `Aggregation [${name}] cannot be a sub-aggregation: global aggregations can only be defined as top level aggregations`,
    );
  }
  return singleBucket(
    children,
    (context, bucket) => {
      context.afterMatches(() => collectAll(context, bucket));
      return () => () => {};
    },
    (context) => ({ ...context, query: ALL }),
  );
}

function collectAll({ shard, scratch }: CollectContext, bucket: Bucket): void {
  const { keptDocs: docs, keptParents: buckets } = scratch;
  buckets.fill(0);
  forEachLeaf(shard.leaves, ALL, (leaf, matcher) => {
    const collect = bucket.forLeaf(leaf);
    forEachMatch(shard, leaf, matcher, (window, hits) => {
      const count = shard.workspace.kernels.listBits(hits, docs.byteOffset);
      collect({ window, count, docs, buckets, bucketLimit: 1, soleBucket: 0 });
    });
  });
}
