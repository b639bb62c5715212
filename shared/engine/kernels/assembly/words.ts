// Cuts ASCII text into the standard analyzer's words, and numbers them. See ../../indexing/word-reader.ts.
// It finds the words of 64 bytes at a time as runs of bits, so that no word has to wait for the one before.
// A word of up to 15 letters is one vector: its bytes in lower case, then zeroes, and last its length.
import {
  CACHE,
  NEW_BYTES,
  NEW_COUNT,
  NEW_ENDS,
  NUMBERS,
  PROPERTIES,
  SLOT_BITS,
  SLOT_BYTES,
  WORD_COUNT,
} from '../word-layout';

// A slot of the cache: a word, the field that had it, and its number there.
const OWNER = 16;
const NUMBER = 20;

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
  return i8x16.lt_s(i8x16.add(bytes, i8x16.splat(-128 - first)), i8x16.splat(-128 + count));
}

function bitsOf(lanes: v128, place: u32): u64 {
  return (<u64>i8x16.bitmask(lanes)) << place;
}

/** Those of the `candidates` that hold their neighbours together, as in `don't` and `3.14`. */
function joiners(at: usize, candidates: u64, properties: usize): u64 {
  let found: u64 = 0;
  for (; candidates != 0; candidates &= candidates - 1) {
    const place = ctz(candidates);
    const middle = at + <usize>place;
    const neighbours = load<u8>(properties + load<u8>(middle - 1)) & load<u8>(properties + load<u8>(middle, 1));
    found |= (<u64>((((<u32>load<u8>(properties + load<u8>(middle))) >> JOINS_SHIFT) & neighbours) != 0)) << place;
  }
  return found;
}

function wordAt(at: usize, length: u32): v128 {
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  const bytes = v128.load(at);
  const lower = v128.or(bytes, v128.and(inRange(bytes, 0x41, 26), i8x16.splat(0x20)));
  return i8x16.replace_lane(v128.and(lower, i8x16.lt_s(places, i8x16.splat(<i8>length))), 15, <i8>length);
}

function slotOf(word: v128, owner: u32, slotBits: u32): usize {
  const mixed = (<u64>i64x2.extract_lane(word, 0) + owner) * 0x9e3779b97f4a7c15 + <u64>i64x2.extract_lane(word, 1);
  return <usize>(((mixed ^ (mixed >> 32)) * 0xc2b2ae3d27d4eb4f) >> (64 - slotBits)) * SLOT_BYTES;
}

export function readWords(state: usize, at: usize, end: usize, owner: u32, firstNumber: u32): usize {
  const slotBits = load<u32>(state, SLOT_BITS);
  let wordCount: u32 = 0;
  let newCount: u32 = 0;
  let newLength: u32 = 0;
  for (let goesOn = true; goesOn;) {
    let alphanumerics: u64 = 0;
    let connectors: u64 = 0;
    let spaces: u64 = 0;
    let foreign: u64 = 0;
    for (let place: u32 = 0; place < 64; place += 16) {
      const bytes = v128.load(at + place);
      const letters = inRange(v128.or(bytes, i8x16.splat(0x20)), 0x61, 26);
      alphanumerics |= bitsOf(v128.or(letters, inRange(bytes, 0x30, 10)), place);
      connectors |= bitsOf(i8x16.eq(bytes, i8x16.splat(0x5f)), place);
      spaces |= bitsOf(i8x16.eq(bytes, i8x16.splat(0x20)), place);
      foreign |= bitsOf(bytes, place);
    }
    const rest = <u32>(end - at);
    const inText = rest < 64 ? ((<u64>1) << rest) - 1 : <u64>-1;
    // The bytes before `known` are ASCII, or lie past the end. A word is certain once two of them follow it.
    const known = <u32>ctz(foreign & inText);
    alphanumerics &= inText;
    const between = (alphanumerics << 1) & (alphanumerics >> 1) & ~(alphanumerics | spaces);
    const parts = alphanumerics | (connectors & inText) | joiners(at, between, state + PROPERTIES);

    let stop = max<i32>(known - 1, 0);
    goesOn = known == 64;
    let ends = ~parts & (parts << 1);
    for (let starts = parts & ~(parts << 1); starts != 0; starts &= starts - 1, ends &= ends - 1) {
      const start = <u32>ctz(starts);
      const length = <u32>ctz(ends) - start;
      const isEasy = length <= LENGTH_MAX && <u32>ctz(alphanumerics >> start) < length;
      if (!isEasy || start + length + 2 > known) {
        stop = min<i32>(stop, start);
        goesOn = goesOn && start > 0;
        break;
      }

      // Whether a word is new is unpredictable, so each is written as if it were, and only the counts differ.
      const word = inline.always(wordAt(at + start, length));
      const slot = state + inline.always(slotOf(word, owner, slotBits));
      const isNew =
        (<u32>v128.any_true(v128.xor(word, v128.load(slot, CACHE)))) | (<u32>(load<u32>(slot, CACHE + OWNER) != owner));
      const number = select<u32>(firstNumber + newCount, load<u32>(slot, CACHE + NUMBER), isNew);
      v128.store(slot, word, CACHE);
      store<u32>(slot, owner, CACHE + OWNER);
      store<u32>(slot, number, CACHE + NUMBER);
      store<u32>(state + (wordCount++ << 2), number, NUMBERS);
      v128.store(state + newLength, word, NEW_BYTES);
      newLength += length & -isNew;
      store<u32>(state + (newCount << 2), newLength, NEW_ENDS);
      newCount += isNew;
    }
    at = min(at + stop, end);
    goesOn = goesOn && at < end;
  }
  store<u32>(state, wordCount, WORD_COUNT);
  store<u32>(state, newCount, NEW_COUNT);
  return at;
}
