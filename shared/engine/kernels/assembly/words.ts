// Cuts ASCII text into the standard analyzer's words, and numbers them. See ../../indexing/word-reader.ts.
// A word of up to 15 letters is one vector: its bytes in lower case, then zeroes, and last its length.

// A slot of the cache: a word, the field that had it, and its number there.
const SLOT_BYTES: usize = 24;
const OWNER: usize = 16;
const NUMBER: usize = 20;

const LENGTH_MAX: u32 = 15;
const NOT_ASCII: u32 = 0x80;
/** In a character's properties, this many bits lie between being a letter or digit and joining two of them. */
const JOINS_SHIFT: u32 = 3;

export function narrowText(text: usize, length: u32): void {
  const limit = i16x8.splat(<i16>NOT_ASCII);
  for (let i: u32 = 0; i < length; i += 16) {
    const low = i16x8.min_u(v128.load(text + (i << 1)), limit);
    const high = i16x8.min_u(v128.load(text + (i << 1), 16), limit);
    v128.store(text + i, i8x16.narrow_i16x8_u(low, high));
  }
}

function inRange(bytes: v128, first: i8, count: i8): v128 {
  return i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(first)), i8x16.splat(count));
}

function lowerCased(bytes: v128): v128 {
  return v128.or(bytes, v128.and(inRange(bytes, 0x41, 26), i8x16.splat(0x20)));
}

function alphanumerics(lower: v128): u32 {
  return i8x16.bitmask(v128.or(inRange(lower, 0x61, 26), inRange(lower, 0x30, 10)));
}

function connectors(bytes: v128): u32 {
  return i8x16.bitmask(i8x16.eq(bytes, i8x16.splat(0x5f)));
}

/** The first byte from `at` on that is part of a word, or is not ASCII. */
function nextStart(at: usize): usize {
  while (true) {
    const bytes = v128.load(at);
    const starts = alphanumerics(lowerCased(bytes)) | connectors(bytes) | i8x16.bitmask(bytes);
    if (starts != 0) return at + ctz(starts);
    at += 16;
  }
}

/** Zero unless ASCII decides where it ends, and it fits. `parts` has a bit for each byte that is surely part of a word. */
function wordLength(at: usize, parts: u32, properties: usize): u32 {
  while (true) {
    const length = ctz(~parts);
    const after = <u32>load<u8>(at + length);
    if (length > LENGTH_MAX || after == NOT_ASCII) return 0;
    const joins = (<u32>load<u8>(properties + after)) >> JOINS_SHIFT;
    if (joins == 0) return length;
    const joined = joins & load<u8>(properties + load<u8>(at + length - 1));
    const next = <u32>load<u8>(at + length, 1);
    if (joined != 0 && next == NOT_ASCII) return 0;
    if ((load<u8>(properties + next) & joined) == 0) return length;
    parts |= 1 << length;
  }
}

function slotOf(word: v128, owner: u32, cache: usize, slotBits: u32): usize {
  const mixed = (<u64>i64x2.extract_lane(word, 0) + owner) * 0x9e3779b97f4a7c15 + <u64>i64x2.extract_lane(word, 1);
  return cache + <usize>(((mixed ^ (mixed >> 32)) * 0xc2b2ae3d27d4eb4f) >> (64 - slotBits)) * SLOT_BYTES;
}

export function readWords(
  at: usize,
  properties: usize,
  cache: usize,
  slotBits: u32,
  owner: u32,
  nextNumber: u32,
  numbers: usize,
  newWords: usize,
): usize {
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  while (true) {
    const start = inline.always(nextStart(at));
    const lower = inline.always(lowerCased(v128.load(start)));
    const letters = inline.always(alphanumerics(lower));
    const length = inline.always(wordLength(start, letters | connectors(lower), properties));
    if ((letters & ((1 << length) - 1)) == 0) {
      store<i32>(numbers, -1);
      // What is not ASCII may make an emoji of the character before it.
      return start > at ? start - 1 : start;
    }
    at = start + length;

    const word = i8x16.replace_lane(v128.and(lower, i8x16.lt_u(places, i8x16.splat(<i8>length))), 15, <i8>length);
    const slot = inline.always(slotOf(word, owner, cache, slotBits));
    if (v128.any_true(v128.xor(word, v128.load(slot))) || load<u32>(slot, OWNER) != owner) {
      v128.store(slot, word);
      store<u32>(slot, owner, OWNER);
      store<u32>(slot, nextNumber++, NUMBER);
      v128.store(newWords, word);
      newWords += 16;
    }
    store<u32>(numbers, load<u32>(slot, NUMBER));
    numbers += 4;
  }
}
