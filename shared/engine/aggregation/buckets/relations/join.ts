// The `children` and `parent` aggregations. Each notes the keys in its parent buckets, and when all matches are in,
// gives every document of the other relation to the buckets that have its key.
import { WINDOW_DOCS } from '../../../kernels/window.js';
import { everything } from '../../../query/query.js';
import { FamilyIndex } from '../../../relations/family.js';
import { WindowProbe } from '../../../relations/nested-level.js';
import type { Leaf } from '../../../segment/leaf.js';
import { type BlockCollector, type CollectContext, type Definition, NONE } from '../../aggregation.js';
import { BucketSlots } from '../../bucket-slots.js';
import { KeyTable } from '../../keys/key-table.js';
import { type Bucket, singleBucket, type SingleBucketAggregation } from '../fixed/single-bucket.js';
import { RowBuffer } from './row-buffer.js';

export function parseChildren(definition: Definition): SingleBucketAggregation {
  return joinAggregation(definition, 'down');
}

export function parseParent(definition: Definition): SingleBucketAggregation {
  return joinAggregation(definition, 'up');
}

function joinAggregation({ options, children }: Definition, direction: 'up' | 'down'): SingleBucketAggregation {
  const child = options.string('type') ?? options.missing('type');
  return singleBucket(
    children,
    (context, bucket) => {
      const { join } = context.shard.mapping.relations;
      const family = join?.familyOfChild(child);
      if (join === undefined || family === undefined) return () => () => {};
      const [from, to] = direction === 'down' ? [family.parent, child] : [child, family.parent];
      const keyed = new BucketsByKey(new FamilyIndex(context.shard, join, family), context);
      context.afterMatches(() => keyed.replay(to, bucket));
      return (leaf) => keyed.noting(leaf, from);
    },
    (context) => ({ ...context, query: everything(1) }),
  );
}

/** A linked list of buckets for each key. */
class BucketsByKey {
  /** Its ids are the links: pairs of a key and a bucket. */
  private readonly links: KeyTable;
  private readonly firstLinks: Int32Array;
  private readonly nextLinks: BucketSlots<Int32Array>;
  private bucketLimit = 1;

  constructor(
    private readonly index: FamilyIndex,
    private readonly context: CollectContext,
  ) {
    this.links = new KeyTable(context.memory);
    this.firstLinks = context.memory.allocate(Int32Array, index.keyCount).fill(NONE);
    this.nextLinks = new BucketSlots(Int32Array, context.memory);
  }

  noting(leaf: Leaf, relation: string): BlockCollector {
    const keys = this.index.keysIn(leaf);
    const named = new WindowProbe(leaf.segment, this.index.named(leaf, relation), (filter, window, hits) =>
      filter.narrow(window, hits),
    );
    return ({ window, count, docs, buckets, bucketLimit }) => {
      this.bucketLimit = Math.max(this.bucketLimit, bucketLimit);
      keys.load(window);
      for (let i = 0; i < count; i++) {
        if (named.matches(window * WINDOW_DOCS + docs[i])) this.link(keys.ordinalOf(docs[i]), buckets[i]);
      }
    };
  }

  replay(relation: string, bucket: Bucket): void {
    const { shard } = this.context;
    if (this.links.size === 0) return;
    for (const leaf of shard.leaves) shard.workspace.scoped(() => this.replayLeaf(leaf, relation, bucket));
  }

  private link(key: number, bucket: number): void {
    const { links, firstLinks } = this;
    const known = links.size;
    if (key < 0 || links.idOf(key, bucket) < known) return;
    this.nextLinks.set(known, firstLinks[key]);
    firstLinks[key] = known;
  }

  private replayLeaf(leaf: Leaf, relation: string, bucket: Bucket): void {
    const { index, context, links, firstLinks, nextLinks } = this;
    const { workspace } = context.shard;
    const docs = workspace.allocate(WINDOW_DOCS * 2);
    const keys = index.keysIn(leaf);
    const rows = new RowBuffer(context, bucket.forLeaf(leaf));
    rows.begin({ bucketLimit: this.bucketLimit, soleBucket: context.hasOneParent ? 0 : NONE });
    index.scan(leaf, [index.named(leaf, relation)], (window, hits) => {
      keys.load(window);
      const count = workspace.kernels.listBits(hits, docs);
      for (let i = 0; i < count; i++) {
        const doc = workspace.u16[(docs >>> 1) + i];
        for (let link = firstLinks[keys.ordinalOf(doc)] ?? NONE; link !== NONE; link = nextLinks.get(link)) {
          rows.add(window * WINDOW_DOCS + doc, links.tagAt(link));
        }
      }
    });
    rows.flush();
  }
}
