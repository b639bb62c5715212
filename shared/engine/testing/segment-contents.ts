// Reads a segment back into plain values.
import { WINDOW_DOCS } from '../kernels/window.js';
import type { Numeric } from '../numeric.js';
import { BlockReader } from '../segment/postings/block-reader.js';
import type { TermEntry } from '../segment/postings/postings-cursor.js';
import type { Segment } from '../segment/segment.js';
import type { FieldTerms } from '../segment/terms/field-terms.js';

/** Each posting is its document, and then the gap before each of its positions. */
export function postingsOf(terms: FieldTerms, entry: TermEntry): number[][] {
  const { workspace } = terms.file;
  const all: number[][] = [];
  workspace.scoped(() => {
    const [cursor, reader] = [terms.postings(entry), new BlockReader(workspace)];
    for (let block = 0; block < cursor.blockCount; block++) {
      cursor.decode(block);
      reader.enter(cursor);
      for (let i = 0; i < cursor.count; i++) {
        const posting = [reader.doc(i)];
        for (let index = reader.start(i); index < reader.start(i + 1); index++) posting.push(reader.gap(index));
        all.push(posting);
      }
    }
  });
  return all;
}

/** By document. Reals are not `exact`. */
export function columnOf(segment: Segment, field: string, exact = false): Numeric[][] {
  return segment.workspace.scoped(() => {
    const cursor = segment.column(field)?.cursor();
    return Array.from({ length: segment.docCount }, (_, inSegment) => {
      if (cursor === undefined) return [];
      cursor.load(Math.floor(inSegment / WINDOW_DOCS));
      const doc = inSegment % WINDOW_DOCS;
      const [start, end] = cursor.starts?.subarray(doc, doc + 2) ?? [doc, doc + 1];
      return Array.from({ length: end - start }, (_, i) =>
        exact ? cursor.exact(start + i) : cursor.values[start + i],
      );
    });
  });
}
