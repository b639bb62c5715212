// Further passes over a shard, for `CollectContext.afterMatches`. They build their blocks in the scratch's kept rows.
import type { Query } from '../query/query.js';
import { forEachLeaf } from '../search/scan.js';
import { fillLive, fillLiveWithNested, type Leaf } from '../segment/leaf.js';
import { type BlockCollector, type CollectContext, type DocBlock, NONE } from './aggregation.js';

type CollectorIn = (leaf: Leaf) => BlockCollector;

const BLOCK_BYTES = 256;

/** Collects the matches of another query than the search's, all in bucket 0. */
export function collectMatches(
  query: Query,
  { shard, scratch }: CollectContext,
  forLeaf: CollectorIn,
  withNested = false,
): void {
  const { keptDocs: docs, keptParents: buckets } = scratch;
  const fill = withNested ? fillLiveWithNested : fillLive;
  forEachLeaf(shard.leaves, query, (leaf, matcher) => {
    const collect = forLeaf(leaf);
    const hits = shard.workspace.allocateBits();
    for (
      let window = matcher.nextWindow(0);
      window < leaf.segment.windowCount;
      window = matcher.nextWindow(window + 1)
    ) {
      shard.checkpoint();
      if (!fill(leaf, window, hits) || !matcher.narrow(window, hits)) continue;
      const count = shard.workspace.kernels.listBits(hits, docs.byteOffset);
      collect({ window, count, docs, buckets: buckets.fill(0, 0, count), bucketLimit: 1, soleBucket: 0 });
    }
  });
}

/** Keeps blocks, for an aggregation that must have seen them all before it can sort any document into a bucket. */
export class Recording {
  private readonly blocks = new Map<Leaf, DocBlock[]>();

  constructor(private readonly context: CollectContext) {}

  forLeaf(leaf: Leaf): BlockCollector {
    const blocks = this.blocks.get(leaf) ?? [];
    this.blocks.set(leaf, blocks);
    return ({ window, count, bucketLimit, soleBucket, ...block }) => {
      const docs = block.docs.slice(0, count);
      const buckets = block.buckets.slice(0, soleBucket === NONE ? count : 0);
      this.context.memory.reserve(BLOCK_BYTES + docs.byteLength + buckets.byteLength);
      blocks.push({ window, count, docs, buckets, bucketLimit, soleBucket });
    };
  }

  replay(forLeaf: CollectorIn): void {
    const { shard, scratch } = this.context;
    const { keptDocs: docs, keptParents: buckets } = scratch;
    for (const [leaf, blocks] of this.blocks) {
      shard.workspace.scoped(() => {
        const collect = forLeaf(leaf);
        for (const block of blocks) {
          shard.checkpoint();
          docs.set(block.docs);
          if (block.soleBucket === NONE) buckets.set(block.buckets);
          else buckets.fill(block.soleBucket, 0, block.count);
          collect({ ...block, docs, buckets });
        }
      });
    }
  }
}
