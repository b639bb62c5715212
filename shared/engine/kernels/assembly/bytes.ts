/** How many of their first `limit` bytes are the same. */
export function commonLength(a: usize, b: usize, limit: u32): u32 {
  let length: u32 = 0;
  let differing: u32;
  do {
    differing = i8x16.bitmask(i8x16.ne(v128.load(a + length), v128.load(b + length)));
    length += ctz(differing | 0x10000);
  } while (differing == 0 && length < limit);
  return min(length, limit);
}
