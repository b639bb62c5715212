// A number as a term of a value index: the bytes of its double, turned so that terms sort as their numbers do.
const bytes = new Uint8Array(8);
const view = new DataView(bytes.buffer);
const SIGN = 1 << 31;

/** Holds the term that was encoded last. */
export const valueTerm: Uint8Array = bytes;

/** Returns the term's length. It leaves off the zeros at the end, of which a small whole number has many. */
export function encodeValue(value: number): number {
  // Adding turns -0 into 0.
  view.setFloat64(0, value + 0);
  const negative = view.getInt32(0) >> 31;
  view.setInt32(0, view.getInt32(0) ^ (negative | SIGN));
  view.setInt32(4, view.getInt32(4) ^ negative);
  let length = bytes.length;
  while (bytes[length - 1] === 0) length--;
  return length;
}

export function termOfValue(value: number): Uint8Array {
  return bytes.slice(0, encodeValue(value));
}
