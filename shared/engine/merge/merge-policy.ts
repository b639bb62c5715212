// Which segments to merge. Only neighbours are merged, so documents keep their order, and logs stay sorted by time.

export interface MergeCandidate {
  readonly sizeBytes: number;
  readonly docCount: number;
  readonly deletedDocs: number;
  readonly isMerging: boolean;
}

/** The segments `[from, to)`. */
export interface MergePlan {
  readonly from: number;
  readonly to: number;
}

/** A merge takes at least this many, so a document is rewritten once each time that its shard grows so many times. */
const SEGMENTS_MIN = 8;
const SEGMENTS_MAX = 24;
const FORCED_SEGMENTS_MAX = 4 * SEGMENTS_MAX;
/** No part may make up more of a merge than this, or a large segment would be rewritten for each few small ones. */
const LARGEST_SHARE_MAX = 0.4;
/** Where sizes are so uneven that this many pile up, a worse merge is better than none. */
const CROWDED_SEGMENTS = 30;
const CROWDED_LARGEST_SHARE_MAX = 0.8;
/** Smaller segments count as this large: they cost next to nothing to merge, and as much as any to search. */
const FLOOR_BYTES = 256 << 10;
const MERGED_BYTES_MAX = 5 * 2 ** 30;
const DELETED_SHARE_MAX = 1 / 3;
/** Up to about this size, a search spends more on entering a segment than within it. */
const RESTING_BYTES_MAX = 256 << 20;
const RESTING_LARGEST_SHARE_MAX = 2 / 3;

const deletedShare = (segment: MergeCandidate): number => segment.deletedDocs / segment.docCount;
const liveBytes = (segment: MergeCandidate): number => segment.sizeBytes * (1 - deletedShare(segment));

/** The merge that is due next, if any. */
export function nextMerge(segments: readonly MergeCandidate[]): MergePlan | undefined {
  const largestShareMax = segments.length > CROWDED_SEGMENTS ? CROWDED_LARGEST_SHARE_MAX : LARGEST_SHARE_MAX;
  let best: MergePlan | undefined;
  let leastBytesEach = Infinity;
  for (let from = 0; from < segments.length; from++) {
    let total = 0;
    let largest = 0;
    for (let to = from + 1; to <= Math.min(segments.length, from + SEGMENTS_MAX) && !segments[to - 1].isMerging; to++) {
      const bytes = Math.max(FLOOR_BYTES, liveBytes(segments[to - 1]));
      total += bytes;
      largest = Math.max(largest, bytes);
      const isDue = to - from >= SEGMENTS_MIN && largest <= total * largestShareMax && total <= MERGED_BYTES_MAX;
      const bytesEach = total / (to - from - 1);
      if (!isDue || bytesEach >= leastBytesEach) continue;
      best = { from, to };
      leastBytesEach = bytesEach;
    }
  }
  return best ?? nextExpunge(segments, DELETED_SHARE_MAX);
}

/**
 * For a shard that is not being written, and so has time to spare: joins as many small segments as it can.
 * It leaves those with deleted documents, whose going would change scores while nothing else does.
 */
export function nextRestingMerge(segments: readonly MergeCandidate[]): MergePlan | undefined {
  const isFree = ({ isMerging, deletedDocs }: MergeCandidate): boolean => !isMerging && deletedDocs === 0;
  let widest: MergePlan = { from: 0, to: 1 };
  for (let from = 0; from < segments.length; from++) {
    let total = 0;
    let largest = 0;
    for (let to = from + 1; to <= segments.length && isFree(segments[to - 1]); to++) {
      const bytes = Math.max(FLOOR_BYTES, liveBytes(segments[to - 1]));
      total += bytes;
      largest = Math.max(largest, bytes);
      if (total > RESTING_BYTES_MAX || to - from > FORCED_SEGMENTS_MAX) break;
      if (largest <= total * RESTING_LARGEST_SHARE_MAX && to - from > widest.to - widest.from) widest = { from, to };
    }
  }
  return widest.to - widest.from > 1 ? widest : undefined;
}

/** Rewrites a segment of which more than `share` is deleted. */
export function nextExpunge(segments: readonly MergeCandidate[], share: number): MergePlan | undefined {
  const from = segments.findIndex((segment) => !segment.isMerging && deletedShare(segment) > share);
  return from < 0 ? undefined : { from, to: from + 1 };
}

/** The cheapest step towards `countMax` segments. None may be merging. */
export function nextForcedMerge(segments: readonly MergeCandidate[], countMax: number): MergePlan | undefined {
  if (segments.length <= countMax) return countMax === 1 ? nextExpunge(segments, 0) : undefined;
  const width = Math.min(segments.length - countMax + 1, FORCED_SEGMENTS_MAX);
  const costs = segments
    .slice(width - 1)
    .map((_, from) => segments.slice(from, from + width).reduce((sum, segment) => sum + liveBytes(segment), 0));
  const from = costs.indexOf(Math.min(...costs));
  return { from, to: from + width };
}
