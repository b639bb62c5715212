import type { ObjectReader } from '#shared/json/object-reader.js';
import type { Definition } from '../../aggregation.js';
import type { AggregationGroup, GroupPartial, GroupSchema } from '../../group.js';
import { readAtLeast } from '../../options.js';
import type { PortableNumber } from '../../portable.js';
import type { ValueSchema } from '../../values/value-schema.js';
import { type BucketOrder, COUNT_DESCENDING, readOrder } from '../order.js';

export interface TermsRequest {
  readonly children: AggregationGroup;
  readonly order: BucketOrder;
  readonly size: number;
  readonly shardSize: number;
  readonly minDocCount: number;
  readonly shardMinDocCount: number;
  /** Where the reply bounds the error of its counts. */
  readonly showsErrors: 'never' | 'overall' | 'in each bucket';
}

export interface TermsSchema<Schema = ValueSchema> {
  readonly values: Schema;
  readonly children: GroupSchema;
}

/** `key` and `label` are those of a `SentTerm`. */
export type ShardBucket = readonly [key: PortableNumber, docCount: number, children: GroupPartial, label?: string];

export interface TermsPartial {
  /** The shard's first `shardSize`, in order. */
  readonly buckets: readonly ShardBucket[];
  readonly otherDocCount: number;
}

const DEFAULT_SIZE = 10;

export function readTermsRequest(definition: Definition): TermsRequest {
  const { options, children } = definition;
  const order = readOrder(definition, COUNT_DESCENDING);
  const size = readAtLeast(options, 'size', 1) ?? DEFAULT_SIZE;
  const minDocCount = readAtLeast(options, 'min_doc_count', 0) ?? 1;
  readHints(options);
  return {
    children,
    order,
    size,
    shardSize: Math.max(
      size,
      readAtLeast(options, 'shard_size', 1) ?? (order[0].by === '_key' ? size : defaultShardSize(size)),
    ),
    minDocCount,
    shardMinDocCount: Math.min(minDocCount, readAtLeast(options, 'shard_min_doc_count', 0) ?? 0),
    showsErrors: options.boolean('show_term_doc_count_error') ? 'in each bucket' : 'overall',
  };
}

/** A term that leads overall may trail on some shard. */
export function defaultShardSize(size: number): number {
  return Math.floor(size * 1.5 + 10);
}

/** Hints, which Elasticsearch too may disregard. Neither changes a result. */
export function readHints(options: ObjectReader): void {
  options.choice('collect_mode', ['depth_first', 'breadth_first']);
  options.choice('execution_hint', ['global_ordinals', 'map']);
}
