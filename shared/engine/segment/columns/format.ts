/**
 * A column holds a field's numbers, or the ranks of its terms, by document. It has a block for each window.
 *
 *   block = counts | values | residuals
 *   counts    = how many values each document has, packed; absent if each has exactly one
 *   values    = by document and then ascending: packed steps above the block's minimum, or f32, or f64
 *   residuals = an i16 for each value, only if a long in the block is not exactly its double
 *   table     = for each block, the f64 slots below
 *
 * Example: 5000, 2000 and 9000 have minimum 2000 and step 1000, so they are 3, 0 and 7 in three bits: `c3 01`.
 */
export const OFFSET = 0;
export const VALUE_COUNT = 1;
export const MIN = 2;
export const MAX = 3;
export const STEP = 4;
/** Up to 31 for packed steps, else one of the two float widths. */
export const VALUE_WIDTH = 5;
/** `ONE_EACH` if there are no counts. */
export const COUNT_WIDTH = 6;
export const HAS_RESIDUALS = 7;
/** Set if each document has one value, and none has a lower one than the document before. */
export const ASCENDS = 8;
export const ENTRY_SLOTS = 9;

export const F32_WIDTH = 32;
export const F64_WIDTH = 64;
export const ONE_EACH = -1;
