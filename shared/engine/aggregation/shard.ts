import type { Json } from '#shared/json/json.js';
import type { Bits } from '../kernels/kernels.js';
import { WINDOW_DOCS } from '../kernels/window.js';
import type { Leaf } from '../segment/leaf.js';
import type { ShardContext } from './aggregation.js';
import type { GroupCollector, GroupPartial, GroupSchema } from './group.js';
import { MemoryBudget } from './memory-budget.js';
import { parseAggregations } from './parse.js';

export interface ShardPartial {
  readonly schema: GroupSchema;
  readonly partial: GroupPartial;
}

const ALL_IN_BUCKET_0 = new Int32Array(WINDOW_DOCS);

/** The aggregations of one search on one shard. */
export class ShardAggregations {
  private readonly collector: GroupCollector;

  constructor(spec: Json | undefined, shard: ShardContext) {
    this.collector = parseAggregations(spec).collector({ shard, memory: new MemoryBudget(), hasOneParent: true });
  }

  /** What it returns takes the hits of each window in ascending order, and lasts as long as the workspace's scope. */
  forLeaf(leaf: Leaf): (window: number, hits: Bits) => void {
    const { workspace } = leaf.segment;
    const listed = workspace.allocate(WINDOW_DOCS * Uint16Array.BYTES_PER_ELEMENT);
    const docs = new Uint16Array(workspace.u16.buffer, listed, WINDOW_DOCS);
    const collect = this.collector.forLeaf(leaf);
    return (window, hits) => {
      const count = workspace.kernels.listBits(hits, listed);
      if (count > 0) collect({ window, count, docs, buckets: ALL_IN_BUCKET_0, bucketLimit: 1, soleBucket: 0 });
    };
  }

  /** What `reduceAggregations` takes from this shard. */
  finish(): string {
    return JSON.stringify({ schema: this.collector.schema, partial: this.collector.partial(0) } satisfies ShardPartial);
  }
}
