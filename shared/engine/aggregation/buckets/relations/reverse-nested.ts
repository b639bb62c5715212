import { illegalArgument } from '#shared/errors/common.js';
import { WINDOW_DOCS } from '../../../kernels/window.js';
import { type Definition, NONE } from '../../aggregation.js';
import { BucketSlots } from '../../bucket-slots.js';
import { cannotExecute } from '../../errors.js';
import { singleBucket, type SingleBucketAggregation } from '../fixed/single-bucket.js';
import { RowBuffer } from './row-buffer.js';

export function parseReverseNested({ name, options, children, ancestors }: Definition): SingleBucketAggregation {
  const path = options.string('path') ?? '';
  if (!ancestors.includes('nested')) {
    throw illegalArgument(`Reverse nested aggregation [${name}] can only be used inside a [nested] aggregation`);
  }
  return singleBucket(children, (context, bucket) => {
    const { relations } = context.shard.mapping;
    if (relations.isObject(path) && !relations.isNested(path)) {
      throw cannotExecute(`[reverse_nested] nested path [${path}] is not nested`);
    }
    // Each bucket's documents ascend, so those of one holder come together.
    const lastHolders = new BucketSlots(Int32Array, context.memory, NONE);
    return (leaf) => {
      const { nesting } = leaf.segment;
      if (nesting === undefined) return () => {};
      const rows = new RowBuffer(context, bucket.forLeaf(leaf));
      return (block) => {
        const { window, count, docs, buckets } = block;
        const last = lastHolders.covering(block.bucketLimit);
        rows.begin(block);
        for (let i = 0; i < count; i++) {
          let holder = window * WINDOW_DOCS + docs[i];
          while (holder >= 0 && nesting.pathOf(holder) !== path) holder = nesting.parents[holder];
          if (holder < 0 || last[buckets[i]] === leaf.base + holder) continue;
          last[buckets[i]] = leaf.base + holder;
          rows.add(holder, buckets[i]);
        }
        rows.flush();
      };
    };
  });
}
