// Finds the terms within two edits of a word, reading a dictionary as it lies. See ../../automaton/near-word.ts.
//
// A state has a row of bits for each number of edits: bit `i` says that what has been read is that near to the word's
// first `i` characters. There is one state for each byte of the current term, so a term starts from the prefix that it shares.
import { afterVarint, varintAt } from './varints';

// The u32 slots of a word, as byte offsets. A character is its UTF-8 bytes, the first one highest.
const EDITS_MAX: usize = 0;
const LENGTH: usize = 4;
const EDITABLE: usize = 8;
const SWAPPABLE: usize = 12;
const CHARACTERS: usize = 16;
const BYTE_MASKS: usize = CHARACTERS + 32 * 4;
const STATES: usize = BYTE_MASKS + 256 * 4;

// Those of a state: its three rows, where a swap has begun in the last two, and the bytes of an unfinished character.
const SWAPS: usize = 12;
const PARTIAL: usize = 20;
/** A byte leads on only if its mask has one of these bits. */
const VIABLE: usize = 24;
const STATE_SHIFT: u32 = 5;
const DEPTH_MAX: u32 = 160;
const ALIVE: u32 = u32.MAX_VALUE;

function stateAt(word: usize, depth: u32): usize {
  return word + STATES + (depth << STATE_SHIFT);
}

function lastRow(word: usize, state: usize): u32 {
  return load<u32>(state + (load<u32>(word, EDITS_MAX) << 2));
}

/** With an edit left any byte will do, so every byte's mask has bit 0. Without, it must be the word's next, or end a swap. */
function noteViable(word: usize, state: usize): void {
  const lastRowAt = state + (load<u32>(word, EDITS_MAX) << 2);
  const hasEdits = lastRowAt > state && (load<u32>(lastRowAt - 4) & load<u32>(word, EDITABLE)) != 0;
  const swaps = lastRowAt > state ? load<u32>(lastRowAt, SWAPS - 4) : 0;
  store<u32>(state, (load<u32>(lastRowAt) << 1) | (swaps >> 1) | u32(hasEdits), VIABLE);
}

/** Fills in a word's masks and its first state. */
export function prepareWord(word: usize): void {
  for (let byte: u32 = 0; byte < 256; byte++) {
    store<u32>(word + (byte << 2), byte < 0x80 ? maskOf(word, byte) | 1 : u32.MAX_VALUE, BYTE_MASKS);
  }
  const start = stateAt(word, 0);
  const editable = load<u32>(word, EDITABLE);
  v128.store(start, i64x2.splat(0), 8);
  for (let row: usize = 0, bits: u32 = 1; row < 3; row++, bits |= (bits & editable) << 1) {
    store<u32>(start + (row << 2), bits & everyBit(word));
  }
  noteViable(word, start);
}

function everyBit(word: usize): u32 {
  return (2 << load<u32>(word, LENGTH)) - 1;
}

/** Bit `i + 1` is set if it is the word's character `i`. */
function maskOf(word: usize, character: u32): u32 {
  let mask: u32 = 0;
  for (let i: u32 = 0; i < load<u32>(word, LENGTH); i++) {
    if (load<u32>(word + (i << 2), CHARACTERS) == character) mask |= 2 << i;
  }
  return mask;
}

function isWhole(bytes: u32): bool {
  return bytes >= 0xf0000000 || bytes >> 20 == 0xe || bytes >> 13 == 0x6;
}

/** Goes on from the state at `depth`. Returns the depth at which no row is left, or ALIVE. */
function follow(word: usize, depth: u32, bytes: usize, count: u32): u32 {
  const editable = load<u32>(word, EDITABLE);
  const swappable = load<u32>(word, SWAPPABLE);
  const every = everyBit(word);
  for (const end = bytes + count; bytes < end; bytes++) {
    const from = stateAt(word, depth);
    const to = stateAt(word, ++depth);
    if (depth == DEPTH_MAX) return depth;
    const character = (load<u32>(from, PARTIAL) << 8) | load<u8>(bytes);
    if (character >= 0x80 && !isWhole(character)) {
      v128.store(to, v128.load(from));
      store<u32>(to, load<u32>(from, SWAPS + 4), SWAPS + 4);
      store<u32>(to, character, PARTIAL);
      store<u32>(to, 1, VIABLE);
      continue;
    }
    const mask = character < 0x80 ? load<u32>(word + (character << 2), BYTE_MASKS) & ~1 : maskOf(word, character);
    const exact = (load<u32>(from) << 1) & mask;
    store<u32>(to, exact);
    const once = inline.always(stepRow(from, to, 4, exact, mask, editable, swappable, every));
    inline.always(stepRow(from, to, 8, once, mask, editable, swappable, every));
    store<u32>(to, 0, PARTIAL);
    if (lastRow(word, to) == 0) return depth;
    inline.always(noteViable(word, to));
  }
  return ALIVE;
}

/** A row comes from its own by a match or a finished swap, and from the row above by an edit. */
function stepRow(
  from: usize,
  to: usize,
  row: usize,
  newAbove: u32,
  mask: u32,
  editable: u32,
  swappable: u32,
  every: u32,
): u32 {
  const above = load<u32>(from + row - 4);
  const kept = ((load<u32>(from + row) << 1) & mask) | (load<u32>(from + row, SWAPS - 4) & (mask << 1));
  const bits = (kept | (above & editable) | (((above | newAbove) & editable) << 1)) & every;
  store<u32>(to + row, bits);
  store<u32>(to + row, ((above & swappable) << 2) & mask, SWAPS - 4);
  return bits;
}

function sharedLength(a: usize, aLength: u32, b: usize, bLength: u32): u32 {
  const differing = <u32>i8x16.bitmask(i8x16.ne(v128.load(a), v128.load(b)));
  return min(ctz(differing | 0x10000), min(aLength, bLength));
}

/** Whether a state can go on by a byte in `[low, high]`. */
function goesOn(word: usize, state: usize, low: u32, high: u32): bool {
  const viable = load<u32>(state, VIABLE);
  if (viable & 1 || high >= 0x80) return true;
  for (let next = (viable & everyBit(word)) >> 1; next != 0; next &= next - 1) {
    if (load<u32>(word + (ctz(next) << 2), CHARACTERS) - low <= high - low) return true;
  }
  return false;
}

/** The terms of a block lie between its key and the next, and so start with what those share. */
export function selectNearBlocks(word: usize, keys: usize, keyStarts: usize, count: u32, selected: usize): u32 {
  let out = selected;
  // So many bytes of the current key have their states. If `deadDepth` is among them, that is where they end.
  let known: u32 = 0;
  let deadDepth = ALIVE;
  for (let block: u32 = 0; block < count; block++, keyStarts += 4) {
    const key = keys + load<u32>(keyStarts);
    const next = keys + load<u32>(keyStarts, 4);
    const length = <u32>(next - key);
    const shared = sharedLength(key, length, next, load<u32>(keyStarts, 8) - load<u32>(keyStarts, 4));
    if (known < deadDepth) deadDepth = shared > known ? follow(word, known, key + known, shared - known) : ALIVE;
    known = shared;
    if (shared >= deadDepth) continue;
    const mayEndHere = shared == length;
    if (!mayEndHere && !goesOn(word, stateAt(word, shared), load<u8>(key + shared), load<u8>(next + shared))) continue;
    store<u32>(out, block);
    out += 4;
  }
  return <u32>((out - selected) >> 2);
}

/** An inline entry ends with one varint, which is odd, and any other with two. */
function afterPostings(at: usize): usize {
  const bytes = load<u64>(at);
  const ends = ~bytes & 0x8080808080808080;
  const last = select<u64>(ends, ends & (ends - 1), <bool>(bytes & 1));
  return last != 0 ? at + 1 + <usize>(ctz(last) >> 3) : afterVarint(afterVarint(at));
}

export function findNearTerms(word: usize, entry: usize, count: u32, edits: usize): u32 {
  const whole: u32 = 1 << load<u32>(word, LENGTH);
  let found: u32 = 0;
  let deadDepth = ALIVE;
  for (let i: u32 = 0; i < count; i++) {
    let shared = <u32>load<u8>(entry);
    let length = <u32>load<u8>(entry, 1);
    let suffix = entry + 2;
    if ((shared | length) >= 0x80) {
      shared = <u32>varintAt(entry);
      length = <u32>varintAt(afterVarint(entry));
      suffix = afterVarint(afterVarint(entry));
    }
    entry = afterPostings(suffix + length);
    // Most terms end here, in no pattern that a branch could learn. So it takes one branch, which is seldom wrong.
    const viable = load<u32>(stateAt(word, min(shared, DEPTH_MAX)), VIABLE);
    const mask = load<u32>(word + ((<usize>load<u8>(suffix)) << 2), BYTE_MASKS);
    const leadsOn = u32(shared < deadDepth) & (u32((viable & mask) != 0) | u32(length == 0));
    deadDepth = min(deadDepth, shared + 1);
    if (leadsOn == 0) continue;
    deadDepth = inline.always(follow(word, shared, suffix, length));
    const state = stateAt(word, shared + length);
    if (deadDepth != ALIVE || (lastRow(word, state) & whole) == 0) continue;
    found |= 1 << i;
    store<u8>(edits + i, load<u32>(state) & whole ? 0 : load<u32>(state, 4) & whole ? 1 : 2);
  }
  return found;
}
