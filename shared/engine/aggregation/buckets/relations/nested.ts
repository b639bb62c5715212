import { WINDOW_DOCS } from '../../../kernels/window.js';
import type { Nesting } from '../../../segment/nesting.js';
import type { Definition, DocBlock } from '../../aggregation.js';
import { cannotExecute } from '../../errors.js';
import { singleBucket, type SingleBucketAggregation } from '../fixed/single-bucket.js';
import { RowBuffer } from './row-buffer.js';

export function parseNested({ options, children }: Definition): SingleBucketAggregation {
  const path = options.string('path') ?? options.missing('path');
  return singleBucket(children, (context, bucket) => {
    const { relations } = context.shard.mapping;
    if (relations.isObject(path) && !relations.isNested(path))
      throw cannotExecute(`[nested] nested path [${path}] is not nested`);
    return (leaf) => {
      const { nesting } = leaf.segment;
      if (nesting === undefined) return () => {};
      const rows = new RowBuffer(context, bucket.forLeaf(leaf));
      return (block) => descend(block, nesting, path, rows);
    };
  });
}

/** Each nested document falls in all the buckets of the one that holds it. */
function descend(block: DocBlock, nesting: Nesting, path: string, rows: RowBuffer): void {
  const { count, docs, buckets } = block;
  rows.begin(block);
  for (let start = 0, end = 0; start < count; start = end) {
    while (end < count && docs[end] === docs[start]) end++;
    const holder = block.window * WINDOW_DOCS + docs[start];
    for (let doc = holder + 1, last = nesting.endOf(holder); doc < last; doc++) {
      if (nesting.pathOf(doc) === path) for (let i = start; i < end; i++) rows.add(doc, buckets[i]);
    }
  }
  rows.flush();
}
