import type { Leaf } from '../../../segment/leaf.js';
import { type CollectContext, type DocBlock, NONE } from '../../aggregation.js';
import { BucketSlots } from '../../bucket-slots.js';
import type { AggregationGroup, GroupCollector, GroupPartial, GroupReducer } from '../../group.js';
import type { Result } from '../../result.js';

export type BucketPartial = readonly [docCount: number, children: GroupPartial];

/** Takes the documents that fall in one of the buckets. The block's buckets are their parents. */
export type PlaceCollector = (block: DocBlock, place: number) => void;

/** Buckets that the request lists, such as ranges. Each parent bucket has all `width` of them, known by their places. */
export class FixedBuckets {
  readonly children: GroupCollector;
  private readonly counts: BucketSlots<Float64Array>;

  constructor(
    private readonly width: number,
    children: AggregationGroup,
    private readonly context: CollectContext,
  ) {
    const hasOneParent = context.hasOneParent && width === 1;
    this.children = children.collector({ ...context, scratch: context.scratch.below(), hasOneParent });
    this.counts = new BucketSlots(Float64Array, context.memory);
  }

  forLeaf(leaf: Leaf): PlaceCollector {
    const children = this.children.forLeaf(leaf);
    return (block, place) => {
      if (block.count === 0) return;
      const counts = this.counts.covering(block.bucketLimit * this.width);
      const own = this.width === 1 ? block : this.renumber(block, place);
      if (own.soleBucket !== NONE) counts[own.soleBucket] += own.count;
      else for (let i = 0; i < own.count; i++) counts[own.buckets[i]]++;
      children(own);
    };
  }

  docCount(parent: number, place: number): number {
    return this.counts.get(this.bucketOf(parent, place));
  }

  partial(parent: number, place = 0): BucketPartial {
    this.context.memory.reserveBucket(this.children.members.length);
    return [this.docCount(parent, place), this.children.partial(this.bucketOf(parent, place))];
  }

  partials(parent: number): BucketPartial[] {
    return Array.from({ length: this.width }, (_, place) => this.partial(parent, place));
  }

  private bucketOf(parent: number, place: number): number {
    return parent === NONE ? NONE : parent * this.width + place;
  }

  private renumber(block: DocBlock, place: number): DocBlock {
    const { window, count, docs, buckets: parents } = block;
    const { width } = this;
    const buckets = this.context.scratch.ids;
    const soleBucket = this.bucketOf(block.soleBucket, place);
    if (soleBucket !== NONE) buckets.fill(soleBucket, 0, count);
    else for (let i = 0; i < count; i++) buckets[i] = parents[i] * width + place;
    return { window, count, docs, buckets, bucketLimit: block.bucketLimit * width, soleBucket };
  }
}

export function docCountOf(partials: readonly BucketPartial[]): number {
  return partials.reduce((sum, [docCount]) => sum + docCount, 0);
}

/** Joins what the shards sent for one bucket. */
export function reduceBucket(partials: readonly BucketPartial[], children: GroupReducer): Result {
  return { doc_count: docCountOf(partials), aggregations: children.reduce(partials.map(([, below]) => below)) };
}
