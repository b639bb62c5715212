/**
 * A term's postings are blocks, each of which covers whole windows. So one kernel call handles a term in a window.
 *
 *   block  = count: u16 | doc width: u8 | frequency width: u8 | position width: u8 | docs | frequencies | positions
 *   docs   = packed gaps, the first from the start of the block's first window; or, at doc width 255, 4,096 bits
 *   frequencies = packed, each less one
 *   positions   = packed gaps, starting from 0 again in each document
 *
 * A window with 384 postings or more is a dense block of its own. Other windows gather in a block until it has 128.
 * A term in up to 128 documents is one block, counted from document 0, without the count that the dictionary has.
 * A longer list ends with a skip table:
 *
 *   table = block count: u32 | entries
 *   entry = first window: u32 | last window: u32 | bytes back from the table: u32 | two dilutions: f32
 *
 * Example: documents 3 and 7, with the term at position 1 and at positions 0 and 2, are
 * `03 | 01 | 02 | 23 | 02 | 21`: gaps 3 and 4 in three bits, 0 and 1 in one, and 1, 0 and 2 in two.
 */
import type { TermsShape } from '../../indexing/document-sink.js';

export const COUNT_BYTES = 2;
export const WIDTHS_BYTES = 3;
export const DENSE_WIDTH = 255;
export const DENSE_POSTINGS_MIN = 384;
export const SPARSE_POSTINGS_MIN = 128;
export const SPARSE_POSTINGS_MAX = SPARSE_POSTINGS_MIN + DENSE_POSTINGS_MIN;

/** A bare term in one document, as every id is, has no block: the dictionary holds the document. */
export function isInline(shape: TermsShape, docFrequency: number): boolean {
  return docFrequency === 1 && !shape.frequencies;
}

/** The u32 slots of a skip entry. */
export const FIRST_WINDOW = 0;
export const LAST_WINDOW = 1;
export const DISTANCE = 2;
export const LOW_DILUTION = 3;
export const HIGH_DILUTION = 4;
export const ENTRY_SLOTS = 5;

/**
 * BM25 falls as `(padding + length) / frequency` rises, where `padding` grows with the average length at search time.
 * Call a block's least such value its dilution. It is concave in the padding, so its values at two paddings give a
 * tight lower bound at any other. These are the two, as shares of the field's pivot length: with the default `b`, they
 * stand for an average of half the pivot and of twice it.
 */
export const LOW_PADDING = 1 / 6;
export const HIGH_PADDING = 2 / 3;

/** `padding` is a share of the pivot length. */
export function dilutionAt(padding: number, low: number, high: number): number {
  if (padding <= LOW_PADDING) return (low * padding) / LOW_PADDING;
  if (padding >= HIGH_PADDING) return high;
  return low + ((high - low) * (padding - LOW_PADDING)) / (HIGH_PADDING - LOW_PADDING);
}
