import { type Deletions, isDeleted } from '../segment/deletions.js';
import type { Leaf } from '../segment/leaf.js';
import type { Segment } from '../segment/segment.js';

export interface MergeSource {
  readonly segment: Segment;
  readonly hasDeletions: boolean;
  /** The merged segment's number for each document; -1 for one that is deleted. */
  readonly docMap: Int32Array;
}

export function mergeSources(leaves: readonly Leaf[]): { sources: MergeSource[]; docCount: number } {
  let docCount = 0;
  const sources = leaves.map(({ segment, deletions }) => {
    const docMap = new Int32Array(segment.docCount);
    for (let doc = 0; doc < docMap.length; doc++) docMap[doc] = isDeleted(deletions, doc) ? -1 : docCount++;
    return { segment, hasDeletions: deletions !== undefined, docMap };
  });
  return { sources, docCount };
}

export interface MergedPart {
  readonly docMap: Int32Array;
  /** When the merge began. */
  readonly before: Deletions | undefined;
  readonly now: Deletions | undefined;
}

/** The documents of a merged segment that were deleted from its parts while the merge ran. */
export function deletedMeanwhile(parts: readonly MergedPart[]): number[] {
  const deleted: number[] = [];
  for (const { docMap, before, now } of parts) {
    if (before === now) continue;
    for (let doc = 0; doc < docMap.length; doc++)
      if (docMap[doc] >= 0 && isDeleted(now, doc)) deleted.push(docMap[doc]);
  }
  return deleted;
}
