// What histogram and date_histogram share: all but their axis.
import { encodeDouble } from '#shared/json/float.js';
import type { Aggregation, CollectContext, Collector, Definition, ReduceContext, Reducer } from '../../aggregation.js';
import type { AggregationGroup, GroupPartial, GroupSchema } from '../../group.js';
import type { RangeKeys } from '../../keys/keys.js';
import { readAtLeast } from '../../options.js';
import { type PortableNumber, toPortable } from '../../portable.js';
import { Double, type Result } from '../../result.js';
import { formatterOf, leadingSchema, type ValueSchema } from '../../values/value-schema.js';
import { numberSource } from '../../values/value-source.js';
import { KeyedBuckets } from '../keyed-buckets.js';
import { type MergedBucket, mergedBucketView } from '../merged-bucket.js';
import { type BucketOrder, comparatorOf, KEY_ASCENDING, readOrder } from '../order.js';
import type { Axis } from './axis.js';
import type { Bounds } from './bounds.js';
import { rangeSource } from './range-source.js';

interface Histogram {
  readonly axis: Axis;
  readonly children: AggregationGroup;
  readonly order: BucketOrder;
  readonly minDocCount: number;
  readonly keyed: boolean;
}

interface HistogramSchema {
  readonly values: ValueSchema;
  readonly extended: Bounds;
  readonly children: GroupSchema;
}

/**
 * The buckets that have documents, in no order. A time takes several times as long to print and to parse as a small number,
 * so each key is given as its distance from `origin`.
 */
interface HistogramPartial {
  readonly origin: number;
  readonly distances: readonly PortableNumber[];
  readonly docCounts: readonly number[];
  readonly children: readonly GroupPartial[];
}

type Bucket = MergedBucket<number>;

export type AxisAggregation = Aggregation<HistogramPartial, HistogramSchema>;

export function parseAlong(axis: Axis, definition: Definition): AxisAggregation {
  const { options, children } = definition;
  const histogram: Histogram = {
    axis,
    children,
    order: readOrder(definition, KEY_ASCENDING),
    minDocCount: readAtLeast(options, 'min_doc_count', 0) ?? 0,
    keyed: options.boolean('keyed') ?? false,
  };
  return {
    children,
    series: histogram.minDocCount === 0 ? 'dense' : 'sparse',
    collector: (context) => collector(histogram, context),
    reducer: (schemas, context) => reducer(histogram, schemas, context),
  };
}

function collector(
  { axis, children }: Histogram,
  context: CollectContext,
): Collector<HistogramPartial, HistogramSchema> {
  const ranges = rangeSource(axis, context);
  const source = ranges ?? numberSource(axis.values, axis.unmappedKind, context);
  const { extended, admits } = axis.limits(source);
  const keys = axis.keys(source, context);
  // Ranges are cut to the hard bounds as they are read.
  const accepts = ranges === undefined ? admits && ((id: number) => admits(keys.keyOf(id))) : undefined;
  const buckets = new KeyedBuckets({ reader: source.reader, keys, accepts, children }, context);
  return {
    schema: { values: source.schema, extended, children: buckets.children.schema },
    forLeaf: (leaf) => buckets.forLeaf(leaf),
    partial: (parent) => partialOf(buckets, buckets.under(parent), keys),
  };
}

function partialOf(buckets: KeyedBuckets, chosen: readonly number[], keys: RangeKeys): HistogramPartial {
  const own = chosen.map((bucket) => keys.keyOf(buckets.table.idOf(bucket)));
  const origin = own.every((key) => Number.isSafeInteger(2 * key)) ? (own.at(0) ?? 0) : 0;
  return {
    origin,
    distances: own.map((key) => toPortable(key - origin)),
    docCounts: chosen.map((bucket) => buckets.docCount(bucket)),
    children: chosen.map((bucket) => buckets.childPartials(bucket)),
  };
}

function reducer(
  { axis, children, order, minDocCount, keyed }: Histogram,
  schemas: readonly HistogramSchema[],
  context: ReduceContext,
): Reducer<HistogramPartial> {
  const values = leadingSchema(schemas.map((schema) => schema.values));
  const { extended } = schemas.find((schema) => schema.values === values) ?? schemas[0];
  const format = formatterOf(values, axis.values);
  const childSchemas = schemas.map((schema) => schema.children);
  const childReducer = children.reducer(childSchemas, context);
  const compare = comparatorOf<Bucket>(order, mergedBucketView);

  const show = (bucket: Bucket): Result => {
    const key = axis.show(bucket.key);
    return {
      key_as_string: format?.(key instanceof Double ? key.value : key),
      key,
      doc_count: bucket.docCount,
      aggregations: childReducer.reduce(bucket.children),
    };
  };
  return {
    reduce(partials) {
      const found = merge(partials).filter(({ docCount }) => docCount >= minDocCount);
      context.countBuckets(found.length);
      const buckets = minDocCount === 0 ? withEmptyBuckets(found, extended, axis, context) : found;
      const shown = (order[0] === KEY_ASCENDING ? buckets : buckets.sort(compare)).map(show);
      return { buckets: keyed ? new Map(shown.map((bucket) => [nameOf(bucket), bucket])) : shown };
    },
  };
}

/** In the order of their keys. */
function merge(partials: readonly HistogramPartial[]): Bucket[] {
  const all: Bucket[] = [];
  for (const { origin, distances, docCounts, children } of partials) {
    distances.forEach((distance, i) =>
      all.push({ key: origin + Number(distance), docCount: docCounts[i], children: [children[i]] }),
    );
  }
  const merged: Bucket[] = [];
  for (const bucket of all.sort((a, b) => a.key - b.key)) {
    const last = merged.at(-1);
    if (last?.key === bucket.key) {
      last.docCount += bucket.docCount;
      last.children.push(bucket.children[0]);
    } else merged.push(bucket);
  }
  return merged;
}

function withEmptyBuckets(found: readonly Bucket[], extended: Bounds, axis: Axis, context: ReduceContext): Bucket[] {
  const buckets: Bucket[] = [];
  let key = extended.min ?? Infinity;
  const addEmpty = (): void => {
    context.countBuckets(1);
    buckets.push({ key, docCount: 0, children: [] });
  };
  for (const bucket of found) {
    for (; key < bucket.key; key = axis.next(key)) addEmpty();
    buckets.push(bucket);
    key = axis.next(bucket.key);
  }
  for (; key <= (extended.max ?? -Infinity); key = axis.next(key)) addEmpty();
  return buckets;
}

function nameOf({ key, key_as_string: formatted }: Result): string {
  return String(formatted ?? (key instanceof Double ? encodeDouble(key.value) : key));
}
