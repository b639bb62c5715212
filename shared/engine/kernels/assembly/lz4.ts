// A library would copy the block out of the page cache, allocate a buffer and decode to the block's end.
// This decodes where the block lies, and stops after the document that is wanted.
import { copy } from './bits';

export function decompress(block: usize, out: usize, wanted: u32): void {
  const end = out + wanted;
  while (out < end) {
    const token = <u32>load<u8>(block++);
    let literals = token >> 4;
    if (literals < 15) {
      v128.store(out, v128.load(block));
    } else {
      do literals += load<u8>(block);
      while (load<u8>(block++) == 255);
      copy(out, block, literals);
    }
    block += literals;
    out += literals;
    if (out >= end) return;

    const distance = <u32>load<u16>(block);
    block += 2;
    let length = (token & 15) + 4;
    if (length == 19) {
      do length += load<u8>(block);
      while (load<u8>(block++) == 255);
    }
    if (distance < 16) {
      for (let i: u32 = 0; i < length; i++) store<u8>(out + i, load<u8>(out + i - distance));
    } else {
      v128.store(out, v128.load(out - distance));
      if (length > 16) copy(out + 16, out + 16 - distance, length - 16);
    }
    out += length;
  }
}
