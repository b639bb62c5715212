import type { Definition } from '../../aggregation.js';
import { takeAll } from '../../options.js';
import { BlockFilter, parseFilters } from './block-filter.js';
import { singleBucket, type SingleBucketAggregation } from './single-bucket.js';

export function parseFilter({ options, children }: Definition): SingleBucketAggregation {
  const json = takeAll(options);
  return singleBucket(children, (context, bucket) => {
    const [query] = parseFilters([json], context);
    const filter = new BlockFilter(context);
    const hits = context.shard.workspace.allocateBits();
    return (leaf) => {
      const matcher = query.matcher(leaf);
      if (matcher === undefined) return () => {};
      const collect = bucket.forLeaf(leaf);
      return (block) => {
        filter.load(block);
        if (filter.match(matcher, block.window, hits)) collect(filter.keep(block, hits));
      };
    };
  });
}
