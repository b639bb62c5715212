import type { Leaf } from '../../../segment/leaf.js';
import { type BlockCollector, type CollectContext, type Collector, NONE } from '../../aggregation.js';
import { everyId } from '../../keys/every-id.js';
import { KeyedBuckets } from '../keyed-buckets.js';
import { comparatorOf, isFullestFirst, leastOf } from '../order.js';
import type { ShardTerms } from './shard-terms.js';
import type { ShardBucket, TermsPartial, TermsRequest, TermsSchema } from './terms-request.js';

/** Sends the first `shardSize` terms of each parent bucket. */
export class TermsCollector<Schema> implements Collector<TermsPartial, TermsSchema<Schema>> {
  readonly schema: TermsSchema<Schema>;
  private readonly buckets: KeyedBuckets;
  /** With `min_doc_count: 0`: the terms of the whole shard, whether they matched or not. */
  private allIds: readonly number[] | undefined;

  constructor(
    private readonly request: TermsRequest,
    private readonly terms: ShardTerms<Schema>,
    private readonly context: CollectContext,
  ) {
    this.buckets = new KeyedBuckets({ ...terms, children: request.children }, context);
    this.schema = { values: terms.schema, children: this.buckets.children.schema };
  }

  forLeaf(leaf: Leaf): BlockCollector {
    return this.buckets.forLeaf(leaf);
  }

  partial(parent: number): TermsPartial {
    const { request, terms, buckets } = this;
    const found = buckets.under(parent);
    const compare = comparatorOf<number>(request.order, {
      compareKeys: (a, b) => terms.keys.compare(this.idOf(a), this.idOf(b)),
      docCount: (bucket) => buckets.docCount(bucket),
      partialsOf: (bucket, child) => [buckets.children.members[child].partial(Math.max(bucket, NONE))],
    });
    const top = leastOf(this.candidates(parent, found), request.shardSize, compare);
    return {
      buckets: top.map((bucket) => this.toShardBucket(bucket)),
      otherDocCount: buckets.docCountOfAll(found) - buckets.docCountOfAll(top.filter((bucket) => bucket >= 0)),
    };
  }

  private candidates(parent: number, found: readonly number[]): readonly number[] {
    const { order, minDocCount, shardMinDocCount, shardSize } = this.request;
    if (minDocCount === 0) return this.everyTermUnder(parent);
    const likely = isFullestFirst(order) ? this.buckets.fullest(found, shardSize) : found;
    return likely.filter((bucket) => this.buckets.docCount(bucket) >= shardMinDocCount);
  }

  /** For each term of the shard: its bucket under a parent, or else a negative number that stands for it. */
  private everyTermUnder(parent: number): number[] {
    const { terms, buckets, context } = this;
    this.allIds ??= everyId(terms.reader, terms.keys, context).filter((id) => buckets.accepts?.(id) ?? true);
    context.memory.reserve(this.allIds.length * Float64Array.BYTES_PER_ELEMENT);
    return this.allIds.map((id) => {
      const bucket = buckets.table.find(parent, id);
      return bucket === NONE ? ~id : bucket;
    });
  }

  private idOf(candidate: number): number {
    return candidate < 0 ? ~candidate : this.buckets.table.idOf(candidate);
  }

  private toShardBucket(candidate: number): ShardBucket {
    const [key, label] = this.terms.describe(this.idOf(candidate));
    const docCount = this.buckets.docCount(candidate);
    const children = this.buckets.childPartials(Math.max(candidate, NONE));
    return label === undefined ? [key, docCount, children] : [key, docCount, children, label];
  }
}
