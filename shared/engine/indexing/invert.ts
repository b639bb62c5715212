// Turns one field's tokens, which come by document, into postings, which go by term. That is a counting sort.
import { IntList } from '../encoding/lists.js';
import type { ColumnWriter } from '../segment/columns/column-writer.js';
import { normOf } from '../segment/postings/norms.js';
import { ID } from '../segment/metadata-fields.js';
import type { SegmentWriter } from '../segment/segment-writer.js';
import type { TermsWriter } from '../segment/terms/terms-writer.js';
import type { AnalyzedTerms } from './analyzed-batch.js';
import { writeAscendingIds } from './ascending-ids.js';
import { commonShape } from './document-sink.js';
import { sortTerms } from './sort-terms.js';
import { TermHash, type TermList } from './term-hash.js';

/** What one batch has of a field, and the segment's document for each of its units; -1 for one that is left out. */
export interface Share<Values> {
  readonly values: Values;
  readonly docOf: Int32Array;
}

/** The occurrences of term `t` are `[starts[t], starts[t + 1])`, by document and then by position. */
interface Occurrences {
  readonly starts: Int32Array;
  /** A document for each, and beside it, so that they cost one cache miss, its position if there are any. */
  readonly slots: Int32Array;
  readonly hasPositions: boolean;
}

/** Overwrites the shares' tokens. */
export function invert(writer: SegmentWriter, field: string, shares: readonly Share<AnalyzedTerms>[]): void {
  const shape = commonShape(shares.map(({ values }) => values.shape));
  if (field === ID && writeAscendingIds(writer, shares)) return;
  const hash = new TermHash(shares.reduce((most, { values }) => Math.max(most, values.starts.length), 0));
  for (const { values } of shares) renumber(values, hash);
  const occurrences = gather(shares, hash.size, shape.positions);

  const ranks = new Int32Array(hash.size);
  const norms = shape.norms ? normsOf(shares, writer.docCount) : undefined;
  writer.writeTerms(field, shape, norms, (dictionary) => addTerms(dictionary, hash.list(), occurrences, ranks));
  if (shape.ordinals) writer.writeColumn(field, (column) => addOrdinals(column, shares, ranks));
}

/** Notes the rank of each. */
function addTerms(dictionary: TermsWriter, terms: TermList, { starts, slots }: Occurrences, ranks: Int32Array): void {
  const order = sortTerms(terms);
  for (let i = 0; i < order.length; i++) {
    const term = order[i];
    dictionary.postings.addOccurrences(slots, starts[term], starts[term + 1]);
    ranks[term] = dictionary.finishTerm(terms.bytes, terms.starts[term], terms.starts[term + 1]);
  }
}

/** Replaces a batch's own term numbers by the segment's. */
function renumber({ bytes, starts, tokens }: AnalyzedTerms, hash: TermHash): void {
  const numbers = new Int32Array(starts.length - 1);
  for (let term = 0; term < numbers.length; term++) numbers[term] = hash.add(bytes, starts[term], starts[term + 1]);
  for (let i = 0; i < tokens.length; i++) tokens[i] = numbers[tokens[i]];
}

function gather(shares: readonly Share<AnalyzedTerms>[], termCount: number, hasPositions: boolean): Occurrences {
  // Counts go two places up. Summing leaves each start one place up, and placing the tokens moves it home.
  const starts = new Int32Array(termCount + 2);
  for (const share of shares) countTokens(share, starts);
  for (let term = 2; term < starts.length; term++) starts[term] += starts[term - 1];
  const slots = new Int32Array(starts[termCount + 1] * (hasPositions ? 2 : 1));
  const occurrences = { starts, slots, hasPositions };
  for (const share of shares) placeTokens(share, occurrences);
  return occurrences;
}

function countTokens(
  { values: { units, tokenStarts, tokens }, docOf }: Share<AnalyzedTerms>,
  starts: Int32Array,
): void {
  for (let i = 0; i < units.length; i++) {
    if (docOf[units[i]] < 0) continue;
    for (let token = tokenStarts[i]; token < tokenStarts[i + 1]; token++) starts[tokens[token] + 2]++;
  }
}

function placeTokens({ values, docOf }: Share<AnalyzedTerms>, { starts, slots, hasPositions }: Occurrences): void {
  const { units, tokenStarts, tokens, positions } = values;
  const isImplied = positions.length === 0;
  for (let i = 0; i < units.length; i++) {
    const doc = docOf[units[i]];
    if (doc < 0) continue;
    for (let first = tokenStarts[i], token = first, end = tokenStarts[i + 1]; token < end; token++) {
      const at = starts[tokens[token] + 1]++;
      if (hasPositions) {
        slots[2 * at] = doc;
        slots[2 * at + 1] = isImplied ? token - first : positions[token];
      } else {
        slots[at] = doc;
      }
    }
  }
}

function normsOf(shares: readonly Share<AnalyzedTerms>[], docCount: number): Uint8Array {
  const norms = new Uint8Array(docCount);
  for (const { values, docOf } of shares) {
    const { units, lengths } = values;
    for (let i = 0; i < units.length; i++) if (docOf[units[i]] >= 0) norms[docOf[units[i]]] = normOf(lengths[i]);
  }
  return norms;
}

function addOrdinals(column: ColumnWriter, shares: readonly Share<AnalyzedTerms>[], ranks: Int32Array): void {
  const ordinals = new IntList();
  for (const { values, docOf } of shares) {
    const { units, tokenStarts, tokens } = values;
    for (let i = 0; i < units.length; i++) {
      const doc = docOf[units[i]];
      if (doc < 0) continue;
      ordinals.length = 0;
      for (let token = tokenStarts[i]; token < tokenStarts[i + 1]; token++) ordinals.push(ranks[tokens[token]]);
      if (ordinals.length > 1) ordinals.view().sort();
      for (let k = 0; k < ordinals.length; k++) {
        if (k === 0 || ordinals.values[k] !== ordinals.values[k - 1]) column.add(doc, ordinals.values[k], 0);
      }
    }
  }
}
