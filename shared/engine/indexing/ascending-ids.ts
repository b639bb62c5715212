// Generated ids ascend within a request, and no two requests' ids interleave. Those need no hashing and no sorting.
import { compareBytes } from '../encoding/byte-reader.js';
import { ID } from '../segment/metadata-fields.js';
import type { SegmentWriter } from '../segment/segment-writer.js';
import type { TermsWriter } from '../segment/terms/terms-writer.js';
import type { AnalyzedTerms } from './analyzed-batch.js';
import { BARE_TERMS } from './document-sink.js';
import type { Share } from './invert.js';
import type { TermList } from './term-hash.js';

/** Returns false, having written nothing, if the ids are not such. */
export function writeAscendingIds(writer: SegmentWriter, shares: readonly Share<AnalyzedTerms>[]): boolean {
  if (!shares.every(({ values }) => ascends(values))) return false;
  const sorted = shares.toSorted((a, b) => compareTerms(a.values, 0, b.values, 0));
  for (let i = 1; i < sorted.length; i++) {
    const before = sorted[i - 1].values;
    if (compareTerms(before, before.starts.length - 2, sorted[i].values, 0) >= 0) return false;
  }
  writer.writeTerms(ID, BARE_TERMS, undefined, (dictionary) => sorted.forEach((share) => addIds(dictionary, share)));
  return true;
}

function ascends(terms: TermList): boolean {
  for (let term = 1; term < terms.starts.length - 1; term++) {
    if (compareTerms(terms, term - 1, terms, term) >= 0) return false;
  }
  return true;
}

function compareTerms(a: TermList, term: number, b: TermList, other: number): number {
  return compareBytes(a.bytes, a.starts[term], a.starts[term + 1], b.bytes, b.starts[other], b.starts[other + 1]);
}

/** A unit has one id, and each id is numbered as it comes. */
function addIds(dictionary: TermsWriter, { values, docOf }: Share<AnalyzedTerms>): void {
  const { bytes, starts, units, tokens } = values;
  for (let i = 0; i < units.length; i++) {
    if (docOf[units[i]] < 0) continue;
    dictionary.postings.add(docOf[units[i]], 1);
    dictionary.finishTerm(bytes, starts[tokens[i]], starts[tokens[i] + 1]);
  }
}
