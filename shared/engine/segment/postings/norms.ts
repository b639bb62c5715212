// A field's length in a document is kept in one byte, rounded down just as Elasticsearch rounds it, or scores would
// differ: lengths below 24 are exact, and the excess over 24 keeps its four leading bits.
import { bitWidth } from '../../encoding/byte-writer.js';

const EXACT_LENGTHS = 24;

export function normOf(length: number): number {
  const excess = length - EXACT_LENGTHS;
  if (excess < 8) return length;
  const shift = bitWidth(excess) - 4;
  return EXACT_LENGTHS + (((shift + 1) << 3) | ((excess >>> shift) & 7));
}

export const LENGTH_OF_NORM = Float64Array.from({ length: 256 }, (_, norm) => {
  const code = norm - EXACT_LENGTHS;
  return code < 8 ? norm : EXACT_LENGTHS + ((code & 7) | 8) * 2 ** ((code >>> 3) - 1);
});
