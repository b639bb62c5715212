import { type AcceptedBatch, buildSegment, type SegmentSize } from '#shared/engine/indexing/build-segment.js';
import { mergeSegments } from '#shared/engine/merge/merge-segments.js';
import type { JobContext } from '../job-context.js';

export function build(batches: readonly AcceptedBatch[], { sink }: JobContext): SegmentSize {
  return buildSegment(batches, sink);
}

export function merge(_: undefined, { leaves, sink }: JobContext): SegmentSize {
  return mergeSegments(leaves, sink);
}
