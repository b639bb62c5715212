import type { Json } from '#shared/json/json.js';
import type { Bits } from '../../../kernels/kernels.js';
import { QueryContext } from '../../../query/context.js';
import type { Matcher } from '../../../query/matchers/matcher.js';
import type { Query } from '../../../query/query.js';
import { parseQuery } from '../../../query/registry.js';
import { type CollectContext, type DocBlock, NONE } from '../../aggregation.js';

/** In a context of their own, so that they are neither highlighted nor listed as matched. */
export function parseFilters(filters: readonly Json[], { shard }: CollectContext): Query[] {
  const context = new QueryContext(shard);
  return filters.map((filter) => parseQuery(filter, context));
}

/** Carries a block to the bits that matchers work on, and back. It lasts as long as the workspace's present scope. */
export class BlockFilter {
  /** The documents of the block that was last loaded. */
  readonly offered: Bits;

  constructor(private readonly context: CollectContext) {
    this.offered = context.shard.workspace.allocateBits();
  }

  load({ count, docs }: DocBlock): void {
    const { kernels, u8 } = this.context.shard.workspace;
    const { offered } = this;
    kernels.clearBits(offered);
    for (let i = 0; i < count; i++) u8[offered + (docs[i] >>> 3)] |= 1 << (docs[i] & 7);
  }

  /** Sets `hits` to the loaded documents that match. Returns false, leaving `hits` undefined, if none does. */
  match(matcher: Matcher | undefined, window: number, hits: Bits): boolean {
    if (matcher === undefined || matcher.nextWindow(window) !== window) return false;
    this.context.shard.checkpoint();
    this.context.shard.workspace.copyBits(hits, this.offered);
    return matcher.narrow(window, hits);
  }

  /** The rows whose document is among `hits`. */
  keep({ window, count, docs, buckets, bucketLimit, soleBucket }: DocBlock, hits: Bits): DocBlock {
    const { kernels, u8 } = this.context.shard.workspace;
    const { keptDocs, keptParents } = this.context.scratch;
    if (soleBucket !== NONE) {
      return {
        window,
        count: kernels.listBits(hits, keptDocs.byteOffset),
        docs: keptDocs,
        buckets,
        bucketLimit,
        soleBucket,
      };
    }
    let kept = 0;
    for (let i = 0; i < count; i++) {
      keptDocs[kept] = docs[i];
      keptParents[kept] = buckets[i];
      kept += (u8[hits + (docs[i] >>> 3)] >>> (docs[i] & 7)) & 1;
    }
    return { window, count: kept, docs: keptDocs, buckets: keptParents, bucketLimit, soleBucket };
  }
}
