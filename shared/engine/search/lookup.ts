// Finding documents by id.
import { BlockReader } from '../segment/postings/block-reader.js';
import { isDeleted } from '../segment/deletions.js';
import type { Leaf } from '../segment/leaf.js';
import { ID } from '../segment/metadata-fields.js';
import { isInline } from '../segment/postings/format.js';
import type { Segment } from '../segment/segment.js';

export interface Located {
  readonly leaf: Leaf;
  readonly doc: number;
}

/** The live document of that id. A snapshot has one at most. */
export function locate(leaves: readonly Leaf[], id: Uint8Array): Located | undefined {
  for (let ordinal = leaves.length - 1; ordinal >= 0; ordinal--) {
    const leaf = leaves[ordinal];
    const doc = docsWithId(leaf.segment, id).findLast((found) => !isDeleted(leaf.deletions, found));
    if (doc !== undefined) return { leaf, doc };
  }
  return undefined;
}

const NONE: readonly number[] = [];

/** Ascending, deleted ones included. There are several where a document was written again before a refresh. */
export function docsWithId(segment: Segment, id: Uint8Array): readonly number[] {
  const terms = segment.terms(ID);
  const entry = terms?.find(id);
  if (terms === undefined || entry === undefined) return NONE;
  if (isInline(terms.info.shape, entry.docFrequency)) return [entry.pointer];
  return segment.workspace.scoped(() => {
    const docs: number[] = [];
    const postings = terms.postings(entry);
    const reader = new BlockReader(segment.workspace);
    for (let block = 0; block < postings.blockCount; block++) {
      postings.decode(block);
      reader.enter(postings);
      for (let posting = 0; posting < postings.count; posting++) docs.push(reader.doc(posting));
    }
    return docs;
  });
}

/** A document's value in one of the columns that every segment has. */
export function metadataOf(segment: Segment, field: string, doc: number): number {
  return segment.column(field)?.onlyValueOf(doc) ?? 0;
}
