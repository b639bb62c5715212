import type { ReduceContext, Reducer } from '../../aggregation.js';
import type { GroupReducer } from '../../group.js';
import type { Result } from '../../result.js';
import { type MergedBucket, mergedBucketView } from '../merged-bucket.js';
import { type Comparator, comparatorOf, isFullestFirst, leastOf } from '../order.js';
import type { Term, TermStyle } from './term-style.js';
import type { TermsPartial, TermsRequest } from './terms-request.js';

interface Bucket extends MergedBucket<Term> {
  readonly label: string | undefined;
  /** The summed errors of the shards that did send it. */
  errorsRuledOut: number;
}

/** In place of a bound on a count's error. */
const UNBOUNDED = -1;

export class TermsReducer implements Reducer<TermsPartial> {
  readonly resultType: string;
  private readonly compare: Comparator<Bucket>;

  constructor(
    private readonly request: TermsRequest,
    private readonly style: TermStyle,
    private readonly children: GroupReducer,
    private readonly context: ReduceContext,
  ) {
    this.resultType = style.type;
    this.compare = comparatorOf<Bucket>(request.order, {
      ...mergedBucketView,
      compareKeys: (a, b) => style.compare(a.key, b.key),
    });
  }

  reduce(partials: readonly TermsPartial[]): Result {
    const { size, minDocCount } = this.request;
    const errors = partials.map((partial) => this.errorOf(partial));
    const error = errors.includes(UNBOUNDED) ? UNBOUNDED : sumOf(errors, (ofShard) => ofShard);
    const eligible = this.merge(partials, errors).filter(({ docCount }) => docCount >= minDocCount);
    const top = leastOf(eligible, size, this.compare);
    this.context.countBuckets(top.length);
    const buckets = top.map((bucket) => this.show(bucket, error));
    if (this.request.showsErrors === 'never') return { buckets };
    const cutHere = sumOf(eligible, ({ docCount }) => docCount) - sumOf(top, ({ docCount }) => docCount);
    return {
      doc_count_error_upper_bound: partials.length === 1 ? Math.min(error, 0) : error,
      sum_other_doc_count: cutHere + sumOf(partials, ({ otherDocCount }) => otherDocCount),
      buckets,
    };
  }

  /** The most documents that a shard may have for a term that it did not send. */
  private errorOf({ buckets }: TermsPartial): number {
    const { order, shardSize } = this.request;
    if (buckets.length < shardSize || order[0].by === '_key') return 0;
    const [, lastDocCount] = buckets[buckets.length - 1];
    return isFullestFirst(order) ? lastDocCount : UNBOUNDED;
  }

  private merge(partials: readonly TermsPartial[], errors: readonly number[]): Bucket[] {
    const merged = new Map<Term, Bucket>();
    partials.forEach(({ buckets }, shard) => {
      for (const [portable, docCount, children, label] of buckets) {
        const key = this.style.termOf(portable);
        const bucket = merged.get(key) ?? { key, docCount: 0, children: [], label, errorsRuledOut: 0 };
        bucket.docCount += docCount;
        bucket.children.push(children);
        bucket.errorsRuledOut += errors[shard];
        merged.set(key, bucket);
      }
    });
    return [...merged.values()];
  }

  private show({ key, label, docCount, children, errorsRuledOut }: Bucket, error: number): Result {
    const ownError = error === UNBOUNDED ? UNBOUNDED : error - errorsRuledOut;
    const shown = this.style.show(key, label);
    return {
      key: shown.key,
      key_as_string: shown.key_as_string,
      doc_count: docCount,
      doc_count_error_upper_bound: this.request.showsErrors === 'in each bucket' ? ownError : undefined,
      aggregations: this.children.reduce(children),
    };
  }
}

function sumOf<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + valueOf(item), 0);
}
