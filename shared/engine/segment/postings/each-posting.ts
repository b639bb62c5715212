import type { FieldTerms } from '../terms/field-terms.js';
import { BlockReader } from './block-reader.js';
import { isInline } from './format.js';
import type { TermEntry } from './postings-cursor.js';

/** Calls `visit` with each document of a term, ascending and deleted ones included, until it returns false. */
export function forEachPosting(terms: FieldTerms, entry: TermEntry, visit: (doc: number) => unknown): void {
  if (isInline(terms.info.shape, entry.docFrequency)) return void visit(entry.pointer);
  forEachBlock(terms, entry, (reader, count) => {
    for (let posting = 0; posting < count; posting++) if (visit(reader.doc(posting)) === false) return false;
    return true;
  });
}

/** How often a term occurs in a segment. The dictionary does not keep that, so it takes reading the postings. */
export function totalFrequencyOf(terms: FieldTerms, entry: TermEntry): number {
  if (!terms.info.shape.frequencies) return entry.docFrequency;
  let total = 0;
  forEachBlock(terms, entry, (reader, count) => {
    total += reader.start(count);
    return true;
  });
  return total;
}

function forEachBlock(
  terms: FieldTerms,
  entry: TermEntry,
  visit: (reader: BlockReader, count: number) => boolean,
): void {
  const { workspace } = terms.file;
  workspace.scoped(() => {
    const postings = terms.postings(entry);
    const reader = new BlockReader(workspace);
    for (let block = 0; block < postings.blockCount; block++) {
      postings.decode(block);
      reader.enter(postings);
      if (!visit(reader, postings.count)) return;
    }
  });
}
