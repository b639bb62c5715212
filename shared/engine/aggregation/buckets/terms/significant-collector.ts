import type { Json } from '#shared/json/json.js';
import { everything } from '../../../query/query.js';
import type { Leaf } from '../../../segment/leaf.js';
import type { BlockCollector, CollectContext, Collector } from '../../aggregation.js';
import { BucketSlots } from '../../bucket-slots.js';
import { AggregationGroup, type GroupPartial } from '../../group.js';
import { collectMatches } from '../../passes.js';
import { aside } from '../../values/derived-reader.js';
import { parseFilters } from '../fixed/block-filter.js';
import { KeyedBuckets } from '../keyed-buckets.js';
import { leastOf } from '../order.js';
import type { SentTerm, ShardTerms } from './shard-terms.js';
import type { Heuristic } from './significance.js';
import type { TermsSchema } from './terms-request.js';

export interface SignificantRequest {
  readonly children: AggregationGroup;
  readonly heuristic: Heuristic;
  readonly backgroundFilter: Json | undefined;
  readonly isWithinNested: boolean;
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

/** Counts each term twice: in the matches, and in a second pass over the background. */
export class SignificantCollector implements Collector<SignificantPartial, TermsSchema> {
  readonly schema: TermsSchema;
  private readonly matches: KeyedBuckets;
  private readonly background: KeyedBuckets;
  private readonly sizes: BucketSlots<Float64Array>;
  private backgroundSize = 0;

  constructor(
    private readonly request: SignificantRequest,
    private readonly terms: ShardTerms,
    context: CollectContext,
  ) {
    const { children, backgroundFilter, isWithinNested } = request;
    const [query] = backgroundFilter === undefined ? [everything(1)] : parseFilters([backgroundFilter], context);
    const passing = aside(context);
    context.afterMatches(() => collectMatches(query, passing, (leaf) => this.backgroundIn(leaf), isWithinNested));
    this.matches = new KeyedBuckets({ ...terms, children }, context);
    this.background = new KeyedBuckets(
      { ...terms, children: new AggregationGroup([]) },
      { ...context, hasOneParent: true },
    );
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
    const { matches, background, backgroundSize, terms } = this;
    const { heuristic, shardSize, shardMinDocCount } = this.request;
    const size = this.sizes.get(parent);
    const frequent = matches.under(parent).filter((bucket) => matches.docCount(bucket) >= shardMinDocCount);
    const scored = frequent.map((bucket) => {
      const id = matches.table.idOf(bucket);
      const [count, backgroundCount] = [matches.docCount(bucket), background.docCount(id)];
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

  private backgroundIn(leaf: Leaf): BlockCollector {
    const collect = this.background.forLeaf(leaf);
    return (block) => {
      this.backgroundSize += block.count;
      collect(block);
    };
  }
}
