import type { Numeric } from '../../../numeric.js';
import type { ReduceContext, Reducer } from '../../aggregation.js';
import { cannotExecute } from '../../errors.js';
import type { GroupReducer } from '../../group.js';
import { longOf, type PortableNumber } from '../../portable.js';
import { Double, type Result } from '../../result.js';
import { type Formatter, formatterOf, leadingSchema, type ValueKind } from '../../values/value-schema.js';
import { type MergedBucket, mergedBucketView } from '../merged-bucket.js';
import { type Comparator, comparatorOf, isFullestFirst, leastOf } from '../order.js';
import type { TermsPartial, TermsRequest, TermsSchema } from './terms-request.js';

/** Terms that are strings, longs or doubles, under the names that `typed_keys` shows. */
type TermsType = 'sterms' | 'lterms' | 'dterms';

interface Bucket extends MergedBucket<Numeric | string> {
  readonly label: string | undefined;
  /** The summed errors of the shards that did send it. */
  errorsRuledOut: number;
}

/** In place of a bound on a count's error. */
const UNBOUNDED = -1;

export class TermsReducer implements Reducer<TermsPartial> {
  readonly resultType: TermsType;
  private readonly format: Formatter | undefined;
  private readonly children: GroupReducer;
  private readonly compare: Comparator<Bucket>;

  constructor(
    private readonly request: TermsRequest,
    schemas: readonly TermsSchema[],
    private readonly context: ReduceContext,
  ) {
    const childSchemas = schemas.map(({ children }) => children);
    this.resultType = commonType(schemas, request);
    this.format = formatterOf(leadingSchema(schemas.map(({ values }) => values)), request.values);
    this.children = request.children.reducer(childSchemas, context);
    this.compare = comparatorOf<Bucket>(request.order, mergedBucketView);
  }

  reduce(partials: readonly TermsPartial[]): Result {
    const { size, minDocCount } = this.request;
    const errors = partials.map((partial) => this.errorOf(partial));
    const error = errors.includes(UNBOUNDED) ? UNBOUNDED : sumOf(errors, (ofShard) => ofShard);
    const eligible = this.merge(partials, errors).filter(({ docCount }) => docCount >= minDocCount);
    const top = leastOf(eligible, size, this.compare);
    this.context.countBuckets(top.length);
    const cutHere = sumOf(eligible, ({ docCount }) => docCount) - sumOf(top, ({ docCount }) => docCount);
    return {
      doc_count_error_upper_bound: partials.length === 1 ? Math.min(error, 0) : error,
      sum_other_doc_count: cutHere + sumOf(partials, ({ otherDocCount }) => otherDocCount),
      buckets: top.map((bucket) => this.show(bucket, error)),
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
    const merged = new Map<Numeric | string, Bucket>();
    partials.forEach(({ buckets }, shard) => {
      for (const [portable, docCount, children, label] of buckets) {
        const key = this.keyOf(portable);
        const bucket = merged.get(key) ?? { key, docCount: 0, children: [], label, errorsRuledOut: 0 };
        bucket.docCount += docCount;
        bucket.children.push(children);
        bucket.errorsRuledOut += errors[shard];
        merged.set(key, bucket);
      }
    });
    return [...merged.values()];
  }

  private keyOf(portable: PortableNumber): Numeric | string {
    if (this.resultType === 'sterms') return portable;
    return this.resultType === 'lterms' ? longOf(portable) : Number(portable);
  }

  private show({ key, label, docCount, children, errorsRuledOut }: Bucket, error: number): Result {
    const ownError = error === UNBOUNDED ? UNBOUNDED : error - errorsRuledOut;
    return {
      key: label ?? (this.resultType === 'dterms' ? new Double(Number(key)) : key),
      key_as_string: typeof key === 'string' ? undefined : this.format?.(key),
      doc_count: docCount,
      doc_count_error_upper_bound: this.request.showsErrors ? ownError : undefined,
      aggregations: this.children.reduce(children),
    };
  }
}

/** Longs join doubles as doubles. Strings join no numbers. */
function commonType(schemas: readonly TermsSchema[], { name, values }: TermsRequest): TermsType {
  // An index that lacks the field has a term only by `missing`.
  const withTerms = schemas.filter((schema) => schema.values.isMapped || values.missing !== undefined);
  const types = new Set((withTerms.length > 0 ? withTerms : schemas).map((schema) => typeOf(schema.values.kind)));
  if (!types.has('sterms')) return types.has('dterms') ? 'dterms' : 'lterms';
  if (types.size === 1) return 'sterms';
  throw cannotExecute(
    `Merging/Reducing the aggregations failed when computing the agg [${name}]: ` +
      `[${values.field}] holds strings in one index and numbers in another. Where it is not mapped, set [value_type]`,
  );
}

function typeOf(kind: ValueKind): TermsType {
  if (kind === 'text' || kind === 'address') return 'sterms';
  return kind === 'real' ? 'dterms' : 'lterms';
}

function sumOf<Item>(items: readonly Item[], valueOf: (item: Item) => number): number {
  return items.reduce((sum, item) => sum + valueOf(item), 0);
}
