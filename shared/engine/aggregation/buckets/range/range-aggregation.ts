// What range, date_range, ip_range and geo_distance share: all but the kind of their ends.
import { illegalArgument } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { WINDOW_SHIFT } from '../../../kernels/window.js';
import type { Leaf } from '../../../segment/leaf.js';
import {
  type Aggregation,
  type BlockCollector,
  type CollectContext,
  type Definition,
  NONE,
} from '../../aggregation.js';
import { invalidOption } from '../../errors.js';
import type { GroupSchema } from '../../group.js';
import type { Result } from '../../result.js';
import type { ValueReader } from '../../values/value-reader.js';
import { type BucketPartial, FixedBuckets } from '../fixed/fixed-buckets.js';
import { keyedBy, reduceListed } from '../fixed/listed-buckets.js';

/** `from` is included, and `to` is not. */
export interface Span {
  readonly from: number;
  readonly to: number;
}

export interface ShownRange {
  /** In the request. */
  readonly place: number;
  readonly key: string;
  readonly ends: Result;
}

export interface RangeKind<Schema> {
  /** A span for each range, in the order of the request. */
  bind(context: CollectContext): { schema: Schema; reader: ValueReader; spans: readonly Span[] };
  /** In the order of the reply. */
  show(schemas: readonly Schema[]): ShownRange[];
}

export type RangeAggregation<Schema> = Aggregation<BucketPartial[], readonly [Schema, GroupSchema]>;

export function readRanges<Range>(options: ObjectReader, read: (range: ObjectReader) => Range): Range[] {
  const ranges = options.list('ranges').map((json) => {
    const reader = new ObjectReader('ranges', json, invalidOption);
    const range = read(reader);
    reader.finish();
    return range;
  });
  if (ranges.length === 0) throw illegalArgument(`No [ranges] specified for the [${options.name}] aggregation`);
  return ranges;
}

export function parseRanges<Schema>(
  kind: RangeKind<Schema>,
  { options, children }: Definition,
): RangeAggregation<Schema> {
  const keyed = options.boolean('keyed') ?? false;
  return {
    children,
    collector(context) {
      const { schema, reader, spans } = kind.bind(context);
      const buckets = new FixedBuckets(spans.length, children, context);
      return {
        schema: [schema, buckets.children.schema],
        forLeaf: (leaf) => sortIntoSpans(leaf, reader, spans, buckets, context),
        partial: (parent) => buckets.partials(parent),
      };
    },
    reducer(schemas, context) {
      const shown = kind.show(schemas.map(([own]) => own));
      const keys = shown.map(({ key }) => key);
      const heads = shown.map(({ key, ends }) => (keyed ? ends : { key, ...ends }));
      const childSchemas = schemas.map(([, below]) => below);
      const reducer = children.reducer(childSchemas, context);
      return {
        reduce(partials) {
          const ordered = partials.map((sent) => shown.map(({ place }) => sent[place]));
          const buckets = reduceListed(heads, ordered, reducer, context);
          return { buckets: keyed ? keyedBy(keys, buckets) : buckets };
        },
      };
    },
  };
}

function sortIntoSpans(
  leaf: Leaf,
  reader: ValueReader,
  spans: readonly Span[],
  buckets: FixedBuckets,
  { shard, scratch: { keptDocs, keptParents } }: CollectContext,
): BlockCollector {
  const collect = buckets.forLeaf(leaf);
  // A document counts once in a range, though its values may run on from one call to the next.
  const lastDocs = new Int32Array(spans.length).fill(NONE);
  const lastParents = new Int32Array(spans.length);
  return reader.forLeaf(leaf, (rows) => {
    const { window, count, docs, buckets: parents, bucketLimit, soleBucket, values, at } = rows;
    const firstDoc = window << WINDOW_SHIFT;
    for (let place = 0; place < spans.length; place++) {
      const { from, to } = spans[place];
      let lastDoc = lastDocs[place] - firstDoc;
      let lastParent = lastParents[place];
      let kept = 0;
      for (let i = 0; i < count; i++) {
        const value = values[at[i]];
        if (!(value >= from && value < to) || (docs[i] === lastDoc && parents[i] === lastParent)) continue;
        keptDocs[kept] = lastDoc = docs[i];
        keptParents[kept++] = lastParent = parents[i];
      }
      lastDocs[place] = firstDoc + lastDoc;
      lastParents[place] = lastParent;
      shard.checkpoint();
      collect({ window, count: kept, docs: keptDocs, buckets: keptParents, bucketLimit, soleBucket }, place);
    }
  });
}
