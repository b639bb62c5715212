// An aggregation has three lives: parsed from the request, collecting on one shard, and bound to one segment.
// It is fed blocks of documents, each document with the number of the parent bucket that it falls in, so one
// collector serves all the buckets of its parent, and its loop runs over flat arrays.
import type { Json, JsonObject } from '#shared/json/json.js';
import type { Mapping } from '../mapping/mapping.js';
import type { Leaf } from '../segment/leaf.js';

/** Matches within one window. A collector may read it only during the call, and must not change it. */
export interface DocBlock {
  readonly window: number;
  readonly count: number;
  /** Ascending, from the window's start. A document repeats if it falls in several parent buckets. */
  readonly docs: Uint16Array;
  /** For each of `docs`. Buckets are numbered densely from 0; at the top, all documents fall in bucket 0. */
  readonly buckets: Int32Array;
}

export type BlockCollector = (block: DocBlock) => void;

export interface ShardContext {
  readonly mapping: Mapping;
  readonly leaves: readonly Leaf[];
  readonly nowMs: number;
  /** The search has no other shard, so what this one drops is lost to no one. */
  readonly onlyShard: boolean;
}

export interface Collector<Partial extends Json> {
  /** Leaves come in order, and the windows of each ascend. Cursors opened here last until the leaf is done. */
  forLeaf(leaf: Leaf): BlockCollector;
  /** What was gathered for one parent bucket, which may have been given no document. */
  partial(bucket: number): Partial;
}

/** Parsed without a mapping, so the coordinator can reduce with it. `Partial` crosses the network as JSON. */
export interface Aggregation<Partial extends Json = Json> {
  collector(context: ShardContext): Collector<Partial>;
  /** The result as the response shows it. No partials at all stand for an empty bucket. */
  reduce(partials: readonly Partial[]): JsonObject;
}
