import { QueryContext } from '../../../query/context.js';
import { everything } from '../../../query/query.js';
import { withinFilter } from '../../../query/shard-filter.js';
import type { Definition } from '../../aggregation.js';
import { cannotExecute } from '../../errors.js';
import { collectMatches } from '../../passes.js';
import { singleBucket, type SingleBucketAggregation } from './single-bucket.js';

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
      const query = withinFilter(ALL, new QueryContext(context.shard));
      context.afterMatches(() => collectMatches(query, context, (leaf) => bucket.forLeaf(leaf)));
      return () => () => {};
    },
    (context) => ({ ...context, query: ALL }),
  );
}
