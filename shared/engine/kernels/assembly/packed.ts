/** The value at `index` among values of `width` bits. Small enough that the compiler inlines it. */
export function packedAt(packed: usize, width: u32, index: u32): u32 {
  const bit = index * width;
  return <u32>((load<u64>(packed + (bit >> 3)) >> (bit & 7)) & (((<u64>1) << width) - 1));
}

export function setBit(bits: usize, index: u32): void {
  const at = bits + (index >> 3);
  store<u8>(at, (<u32>load<u8>(at)) | (1 << (index & 7)));
}
