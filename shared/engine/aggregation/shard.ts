import type { Json } from '#shared/json/json.js';
import type { Bits } from '../kernels/kernels.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { Query } from '../query/query.js';
import type { Leaf } from '../segment/leaf.js';
import type { ShardContext } from './aggregation.js';
import type { GroupCollector, GroupPartial, GroupSchema } from './group.js';
import { AggregationMemory, workspaceArray } from './memory.js';
import { parseAggregations } from './parse.js';
import { Scratch } from './scratch.js';

export interface ShardPartial {
  readonly schema: GroupSchema;
  readonly partial: GroupPartial;
}

/** The aggregations of one search on one shard. They last as long as the workspace's present scope. */
export class ShardAggregations {
  private readonly collector: GroupCollector;
  private readonly docs: Uint16Array;
  private readonly allInBucket0: Int32Array;
  private readonly passes: (() => void)[] = [];

  constructor(spec: Json | undefined, shard: ShardContext, query: Query, queryJson?: Json) {
    const { workspace } = shard;
    const memory = new AggregationMemory(workspace);
    this.docs = workspaceArray(workspace, Uint16Array, WINDOW_DOCS);
    this.allInBucket0 = memory.allocate(Int32Array, WINDOW_DOCS);
    const afterMatches = (pass: () => void): void => void this.passes.push(pass);
    const context = {
      shard,
      memory,
      scratch: new Scratch(workspace),
      hasOneParent: true,
      query,
      queryJson,
      afterMatches,
    };
    this.collector = parseAggregations(spec).collector(context);
  }

  /** What it returns takes the hits of each window in ascending order. It may be given a scope of its own. */
  forLeaf(leaf: Leaf): (window: number, hits: Bits) => void {
    const { docs, allInBucket0: buckets } = this;
    const { kernels } = leaf.segment.workspace;
    const collect = this.collector.forLeaf(leaf);
    return (window, hits) => {
      const count = kernels.listBits(hits, docs.byteOffset);
      if (count > 0) collect({ window, count, docs, buckets, bucketLimit: 1, soleBucket: 0 });
    };
  }

  /** To be called after the last match. */
  endMatches(): void {
    for (const pass of this.passes) pass();
  }

  /** What `reduceAggregations` takes from this shard. */
  finish(): string {
    return JSON.stringify({ schema: this.collector.schema, partial: this.collector.partial(0) } satisfies ShardPartial);
  }
}
