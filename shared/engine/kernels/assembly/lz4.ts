// LZ4 blocks that may copy from a dictionary, which counts as lying just before them.
// A library would hash the dictionary anew for each block that it packs. To unpack one, it would copy block and dictionary
// out of the page cache and decode to the block's end; this stops after the document that is wanted.
import { copy } from './bits';
import { commonLength } from './bytes';

const MATCH_MIN: u32 = 4;
const DISTANCE_MAX: u32 = 65535;
/** The format ends a block with five literals, and starts no match in its last twelve bytes. */
const LAST_LITERALS: usize = 5;
const LAST_MATCH: usize = 12;

// The tables give, as u16, where five bytes with some hash were last seen: first in the dictionary, then in the block.
const FAR_BITS: u32 = 14;
const NEAR_BITS: u32 = 11;
const NEAR_TABLE: usize = 2 << FAR_BITS;
const TABLES_BYTES: usize = NEAR_TABLE + (2 << NEAR_BITS);

function hashAt(at: usize): u32 {
  return <u32>(((load<u64>(at) << 24) * 0x9e3779b97f4a7c15) >> 32);
}

function farSlot(tables: usize, hash: u32): usize {
  return tables + ((hash >> (32 - FAR_BITS)) << 1);
}

function nearSlot(tables: usize, hash: u32): usize {
  return tables + NEAR_TABLE + ((hash >> (32 - NEAR_BITS)) << 1);
}

export function indexDictionary(dictionary: usize, length: u32, tables: usize): void {
  for (let i: usize = 0; i < TABLES_BYTES; i += 16) v128.store(tables + i, i64x2.splat(0));
  for (let i: u32 = 0; i + 8 <= length; i++) store<u16>(farSlot(tables, hashAt(dictionary + i)), i);
}

function writeExcess(out: usize, length: u32): usize {
  if (length < 15) return out;
  for (length -= 15; length >= 255; length -= 255) store<u8>(out++, 255);
  store<u8>(out, length);
  return out + 1;
}

function writeLiterals(out: usize, literals: usize, count: u32, matchCode: u32): usize {
  store<u8>(out, (min<u32>(count, 15) << 4) | min<u32>(matchCode, 15));
  out = writeExcess(out + 1, count);
  copy(out, literals, count);
  return out + count;
}

/** The block's table is never cleared: what an earlier block left there is only a bad guess. */
export function compress(
  text: usize,
  length: u32,
  dictionary: usize,
  dictionaryLength: u32,
  tables: usize,
  block: usize,
): u32 {
  const end = text + length;
  let out = block;
  let literals = text;
  for (let at = text; at + LAST_MATCH < end;) {
    const hash = hashAt(at);
    const place = <u32>(at - text);
    const near = <u32>load<u16>(nearSlot(tables, hash));
    const far = <u32>load<u16>(farSlot(tables, hash));
    store<u16>(nearSlot(tables, hash), place);

    // Most places match nothing, and four bytes tell so. It hurries through what does not compress.
    const head = load<u32>(at);
    if (((<u32>(load<u32>(text + near) == head)) | (<u32>(load<u32>(dictionary + far) == head))) == 0) {
      at += 1 + ((at - literals) >> 6);
      continue;
    }

    const room = <u32>(end - LAST_LITERALS - at);
    const farRoom = dictionaryLength - far;
    const nearLength = commonLength(text + near, at, near < place ? room : 0);
    const farLength = commonLength(dictionary + far, at, place + farRoom <= DISTANCE_MAX ? min(room, farRoom) : 0);
    let matched = max(nearLength, farLength);
    if (matched < MATCH_MIN) {
      at++;
      continue;
    }

    const isNear = nearLength == matched;
    const source = isNear ? text : dictionary;
    for (let from = source + (isNear ? near : far); at > literals && from > source; from--, at--, matched++) {
      if (load<u8>(from - 1) != load<u8>(at - 1)) break;
    }
    out = inline.always(writeLiterals(out, literals, <u32>(at - literals), matched - MATCH_MIN));
    store<u16>(out, isNear ? place - near : place + farRoom);
    out = writeExcess(out + 2, matched - MATCH_MIN);
    literals = at += matched;
  }
  return <u32>(writeLiterals(out, literals, <u32>(end - literals), 0) - block);
}

/** No match may run from the dictionary on into the block. */
export function decompress(block: usize, dictionaryEnd: usize, text: usize, wanted: u32): void {
  const end = text + wanted;
  for (let out = text; out < end;) {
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
    const place = <i32>(out - text - distance);
    const from = select<usize>(dictionaryEnd, text, place < 0) + place;
    if (distance < 16) {
      for (let i: u32 = 0; i < length; i++) store<u8>(out + i, load<u8>(from + i));
    } else {
      v128.store(out, v128.load(from));
      if (length > 16) copy(out + 16, from + 16, length - 16);
    }
    out += length;
  }
}
