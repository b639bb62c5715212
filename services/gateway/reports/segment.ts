import type { SegmentStats } from '#proto/v1/shards.js';

export function segmentName(segment: SegmentStats): string {
  return `_${segment.generation.toString(36)}`;
}

/** The segment's format, in the dotted form in which clients parse a Lucene version. */
export function segmentVersion(segment: SegmentStats): string {
  return `${segment.formatVersion}.0.0`;
}
