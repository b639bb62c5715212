import type { Leaf } from '../../../segment/leaf.js';
import type { BlockCollector, CollectContext, Collector } from '../../aggregation.js';
import { BucketSlots } from '../../bucket-slots.js';
import type { AggregationGroup, GroupPartial } from '../../group.js';
import { KeyedBuckets } from '../keyed-buckets.js';
import { leastOf } from '../order.js';
import type { Background } from './background.js';
import type { SentTerm, ShardTerms } from './shard-terms.js';
import type { Heuristic } from './significance.js';
import type { TermsSchema } from './terms-request.js';

export interface SignificantRequest {
  readonly children: AggregationGroup;
  readonly heuristic: Heuristic;
  readonly shardSize: number;
  readonly shardMinDocCount: number;
}

export interface SignificantPartial {
  readonly size: number;
  readonly backgroundSize: number;
  readonly buckets: readonly (readonly [
    term: SentTerm,
    count: number,
    backgroundCount: number,
    children: GroupPartial,
  ])[];
}

/** Counts each term in the matches, and weighs that against its count in the background. */
export class SignificantCollector implements Collector<SignificantPartial, TermsSchema> {
  readonly schema: TermsSchema;
  private readonly matches: KeyedBuckets;
  private readonly sizes: BucketSlots<Float64Array>;

  constructor(
    private readonly request: SignificantRequest,
    private readonly terms: ShardTerms,
    private readonly background: Background,
    context: CollectContext,
  ) {
    this.matches = new KeyedBuckets({ ...terms, children: request.children }, context);
    this.sizes = new BucketSlots(Float64Array, context.memory);
    this.schema = { values: terms.schema, children: this.matches.children.schema };
  }

  forLeaf(leaf: Leaf): BlockCollector {
    const collect = this.matches.forLeaf(leaf);
    return (block) => {
      const sizes = this.sizes.covering(block.bucketLimit);
      for (let i = 0; i < block.count; i++) sizes[block.buckets[i]]++;
      collect(block);
    };
  }

  partial(parent: number): SignificantPartial {
    const { matches, background, terms } = this;
    const { heuristic, shardSize, shardMinDocCount } = this.request;
    const [size, backgroundSize] = [this.sizes.get(parent), background.size()];
    const frequent = matches.under(parent).filter((bucket) => matches.docCount(bucket) >= shardMinDocCount);
    const scored = frequent.map((bucket) => {
      const id = matches.table.idOf(bucket);
      const [count, backgroundCount] = [matches.docCount(bucket), background.countOf(id)];
      const score = heuristic({ count, size }, { count: backgroundCount, size: backgroundSize });
      return { bucket, id, count, backgroundCount, score };
    });
    const top = leastOf(scored, shardSize, (a, b) => b.score - a.score || terms.keys.compare(a.id, b.id));
    const buckets = top.map(
      ({ bucket, id, count, backgroundCount }) =>
        [terms.describe(id), count, backgroundCount, matches.childPartials(bucket)] as const,
    );
    return { size, backgroundSize, buckets };
  }
}
