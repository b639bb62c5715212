// An aggregation has four lives: parsed from the request, collecting on one shard, bound to one segment, and reducing
// on the coordinator. It is fed blocks of documents, each document with the number of the parent bucket that it falls
// in, so one collector serves all the buckets of its parent, and its loop runs over flat arrays.
import type { Json } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import type { SearchableShard } from '../query/context.js';
import type { Query } from '../query/query.js';
import type { Leaf } from '../segment/leaf.js';
import type { AggregationGroup, GroupPartial } from './group.js';
import type { AggregationMemory } from './memory.js';
import type { Result } from './result.js';
import type { Scratch } from './scratch.js';

/** In place of the number of a bucket or a key. */
export const NONE = -1;

/**
 * Up to `WINDOW_DOCS` matches within one window. A collector may read it only during the call, and must not change it.
 * Its arrays lie in the workspace, so their `byteOffset` is a pointer for the kernels.
 */
export interface DocBlock {
  readonly window: number;
  readonly count: number;
  /** Ascending, from the window's start. A document repeats if it falls in several parent buckets. */
  readonly docs: Uint16Array;
  /** For each of `docs`. At the top, all documents fall in bucket 0. */
  readonly buckets: Int32Array;
  /** Above all of `buckets`, and small enough to size an array by. */
  readonly bucketLimit: number;
  /** The bucket that all the documents are known to share, or `NONE`. */
  readonly soleBucket: number;
}

export type BlockCollector = (block: DocBlock) => void;

/** A search's view of one shard. */
export type ShardContext = SearchableShard;

export interface CollectContext {
  readonly shard: ShardContext;
  readonly memory: AggregationMemory;
  readonly scratch: Scratch;
  /** Every document comes in bucket 0. */
  readonly hasOneParent: boolean;
  /** What the documents matched, for those who need their scores. */
  readonly query: Query;
  /** The search's query as the request has it, for hits to be highlighted and explained by. */
  readonly queryJson?: Json;
  /** Runs a further pass once all matches have been collected. Passes run in the order that they were asked for. */
  afterMatches(pass: () => void): void;
}

export interface Collector<Partial = unknown, Schema = unknown> {
  /** What reducing needs to know of this shard's mapping. It is sent once, however many buckets there are. */
  readonly schema: Schema;
  /** Leaves come in order, and the windows of each ascend. Cursors opened here last until the leaf is done. */
  forLeaf(leaf: Leaf): BlockCollector;
  /** What was gathered for one parent bucket, which may have been given no document, or be `NONE`. */
  partial(bucket: number): Partial;
}

export interface ReduceContext {
  readonly typedKeys: boolean;
  /** Throws once the reply has more buckets than it may. */
  countBuckets(added: number): void;
  /** Counts the work of pipelines, in the steps of a script, and throws once there has been too much. */
  spend(this: void, steps: number): void;
}

export interface Reducer<Partial = unknown> {
  /** What `typed_keys` shows, if that is not the aggregation's type. */
  readonly resultType?: string;
  /** Joins what the shards gathered for one parent bucket. No partials at all stand for an empty bucket. */
  reduce(partials: readonly Partial[]): Result;
}

export interface Metric<Partial = unknown> {
  read(partials: readonly Partial[]): number;
}

/** Parsed without a mapping, so the coordinator can reduce with it. `Partial` and `Schema` cross the network as JSON. */
export interface Aggregation<Partial = unknown, Schema = unknown> {
  /** Set if it takes sub-aggregations. */
  readonly children?: AggregationGroup;
  /** Set if its buckets are even steps along an axis. A `sparse` series leaves out those with few documents. */
  readonly series?: 'dense' | 'sparse';
  collector(context: CollectContext): Collector<Partial, Schema>;
  /** There is a schema from each shard, and at least one shard. */
  reducer(schemas: readonly Schema[], context: ReduceContext): Reducer<Partial>;
  /** The number that buckets can be ordered by: `name` is `max` in `prices.max`. Undefined if there is no such. */
  metric?(name: string | undefined): Metric<Partial> | undefined;
  /** Set if it makes a single bucket, so that a path such as `sold>prices.max` can lead through it. */
  childrenOf?(partial: Partial): GroupPartial;
}

/** One aggregation, as the request has it. */
export interface Definition {
  readonly name: string;
  /** Its name is the aggregation's type. Keys that the parser leaves unread are refused. */
  readonly options: ObjectReader;
  readonly children: AggregationGroup;
  /** The types of the aggregations around it, the outermost first. */
  readonly ancestors: readonly string[];
}

export type AggregationParser = (definition: Definition) => Aggregation;
