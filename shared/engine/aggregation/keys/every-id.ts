import type { Leaf } from '../../segment/leaf.js';
import type { CollectContext } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { ValueReader } from '../values/value-reader.js';
import type { Keys } from './keys.js';

/** The keys of all of a shard's documents. As in Elasticsearch, deleted ones count until they are merged away. */
export function everyId(reader: ValueReader, keys: Keys, { shard, memory, scratch }: CollectContext): number[] {
  const isSeen = new BucketSlots(Int32Array, memory);
  const { ids, inOrder: docs, keptParents: buckets } = scratch;
  buckets.fill(0);
  const seen: number[] = [];

  const scan = (leaf: Leaf): void => {
    const identify = keys.forLeaf(leaf);
    const collect = reader.forLeaf(leaf, (rows) => {
      identify(rows, ids);
      const marks = isSeen.covering(keys.limit);
      for (let i = 0; i < rows.count; i++) {
        if (marks[ids[i]] === 0) seen.push(ids[i]);
        marks[ids[i]] = 1;
      }
    });
    for (let window = 0; window < leaf.segment.windowCount; window++) {
      collect({ window, count: leaf.segment.docsIn(window), docs, buckets, bucketLimit: 1, soleBucket: 0 });
    }
  };
  for (const leaf of shard.leaves) leaf.segment.workspace.scoped(() => scan(leaf));
  return seen;
}
