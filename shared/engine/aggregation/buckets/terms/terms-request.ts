import type { Definition } from '../../aggregation.js';
import type { AggregationGroup, GroupPartial, GroupSchema } from '../../group.js';
import { readAtLeast } from '../../options.js';
import type { PortableNumber } from '../../portable.js';
import { readValueOptions, type ValueOptions } from '../../values/value-options.js';
import type { ValueSchema } from '../../values/value-schema.js';
import { type BucketOrder, COUNT_DESCENDING, readOrder } from '../order.js';
import { readTermSelection, type TermSelection } from './term-selection.js';

export interface TermsRequest {
  readonly name: string;
  readonly values: ValueOptions;
  readonly children: AggregationGroup;
  readonly order: BucketOrder;
  readonly selection: TermSelection;
  readonly size: number;
  readonly shardSize: number;
  readonly minDocCount: number;
  readonly shardMinDocCount: number;
  readonly showsErrors: boolean;
}

export interface TermsSchema {
  readonly values: ValueSchema;
  readonly children: GroupSchema;
}

/** A term's `key` has a character for each of its bytes, so that it sorts as they do. Its `label` is what users see. */
export type ShardBucket = readonly [key: PortableNumber, docCount: number, children: GroupPartial, label?: string];

export interface TermsPartial {
  /** The shard's first `shardSize`, in order. */
  readonly buckets: readonly ShardBucket[];
  readonly otherDocCount: number;
}

const DEFAULT_SIZE = 10;

export function readTermsRequest(definition: Definition): TermsRequest {
  const { name, options, children } = definition;
  const order = readOrder(definition, COUNT_DESCENDING);
  const size = readAtLeast(options, 'size', 1) ?? DEFAULT_SIZE;
  // A term that leads overall may trail on some shard, unless the order is by key.
  const defaultShardSize = order[0].by === '_key' ? size : Math.floor(size * 1.5 + 10);
  const minDocCount = readAtLeast(options, 'min_doc_count', 0) ?? 1;
  // Hints, which Elasticsearch too may disregard. Neither changes a result.
  options.choice('collect_mode', ['depth_first', 'breadth_first']);
  options.choice('execution_hint', ['global_ordinals', 'map']);
  return {
    name,
    values: readValueOptions(options),
    children,
    order,
    selection: readTermSelection(options),
    size,
    shardSize: Math.max(size, readAtLeast(options, 'shard_size', 1) ?? defaultShardSize),
    minDocCount,
    shardMinDocCount: Math.min(minDocCount, readAtLeast(options, 'shard_min_doc_count', 0) ?? 0),
    showsErrors: options.boolean('show_term_doc_count_error') ?? false,
  };
}
