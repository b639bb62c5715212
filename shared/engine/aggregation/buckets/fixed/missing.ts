import type { Definition } from '../../aggregation.js';
import { readValueOptions } from '../../values/value-options.js';
import { anyReader } from '../../values/value-source.js';
import { BlockFilter } from './block-filter.js';
import { singleBucket, type SingleBucketAggregation } from './single-bucket.js';

export function parseMissing({ options, children }: Definition): SingleBucketAggregation {
  const values = readValueOptions(options);
  return singleBucket(children, (context, bucket) => {
    const reader = anyReader(values, context);
    const filter = new BlockFilter(context);
    const { offered: lacking } = filter;
    const { u8 } = context.shard.workspace;
    return (leaf) => {
      const collect = bucket.forLeaf(leaf);
      const strikeOut = reader.forLeaf(leaf, ({ count, docs }) => {
        for (let i = 0; i < count; i++) u8[lacking + (docs[i] >>> 3)] &= ~(1 << (docs[i] & 7));
      });
      return (block) => {
        filter.load(block);
        strikeOut(block);
        collect(filter.keep(block, lacking));
      };
    };
  });
}
