import type { IndexState } from '#proto/internal/state.js';
import { shardFor } from '#shared/cluster/routing.js';
import { type AcceptedBatch, buildSegment, type SegmentSize } from '#shared/engine/indexing/build-segment.js';
import { indexSortOf } from '#shared/engine/merge/index-sort.js';
import { type MergedSegment, mergeSegments } from '#shared/engine/merge/merge-segments.js';
import { type Deletions, withDeleted } from '#shared/engine/segment/deletions.js';
import type { JobContext } from '../job-context.js';

export function build(batches: readonly AcceptedBatch[], { sink, workspace }: JobContext): SegmentSize {
  return buildSegment(batches, sink, workspace);
}

export function merge(_: undefined, { leaves, sink, mapping }: JobContext): MergedSegment {
  return mergeSegments(leaves, sink, indexSortOf(mapping()));
}

/** For each leaf, its deletions together with the documents that belong to other shards of `index`. */
export function deleteForeign(
  { index, shard }: { readonly index: IndexState; readonly shard: number },
  { leaves }: JobContext,
): (Deletions | undefined)[] {
  return leaves.map(({ segment, deletions }) => {
    const foreign: number[] = [];
    const { nesting } = segment;
    let isForeign = false;
    segment.stored().forEach(({ id, routing }, doc) => {
      // Nested documents follow their root, and go where it goes.
      if ((nesting?.parents[doc] ?? -1) < 0) isForeign = shardFor(index, id, routing) !== shard;
      if (isForeign) foreign.push(doc);
    });
    return withDeleted(deletions, foreign, segment.docCount);
  });
}
