import { packedAt } from './packed';

/** A value of up to 25 bits lies within four bytes, wherever it starts. */
const LANE_WIDTH_MAX: u32 = 25;

/** For each lane, the four bytes from the one that holds its first bit. */
function byteIndices(firstBits: v128): v128 {
  return i32x4.add(i32x4.mul(i32x4.shr_u(firstBits, 3), i32x4.splat(0x01010101)), i32x4.splat(0x03020100));
}

/** Lanes cannot shift by different amounts, but they can multiply: this moves each value to the top of its lane. */
function multipliers(firstBit: u32, width: u32): v128 {
  const top = 32 - width;
  return i32x4(
    1 << (top - (firstBit & 7)),
    1 << (top - ((firstBit + width) & 7)),
    1 << (top - ((firstBit + 2 * width) & 7)),
    1 << (top - ((firstBit + 3 * width) & 7)),
  );
}

export function unpack(packed: usize, width: u32, count: u32, out: usize): void {
  const end = out + (count << 2);
  if (width == 0) {
    for (; out < end; out += 16) v128.store(out, i32x4.splat(0));
  } else if (width > LANE_WIDTH_MAX) {
    for (let i: u32 = 0; i < count; i++) store<u32>(out + (i << 2), packedAt(packed, width, i));
  } else {
    unpackEights(packed, width, out, end);
  }
}

/** Eight values take exactly `width` bytes, so one pair of shuffles serves every group. */
function unpackEights(packed: usize, width: u32, out: usize, end: usize): void {
  const steps = i32x4.mul(i32x4(0, 1, 2, 3), i32x4.splat(width));
  const upperByte = width >> 1;
  const upperBit = (width & 1) << 2;
  const lowerIndices = byteIndices(steps);
  const upperIndices = byteIndices(i32x4.add(steps, i32x4.splat(upperBit)));
  const lowerFactors = multipliers(0, width);
  const upperFactors = multipliers(upperBit, width);
  for (; out < end; out += 32, packed += width) {
    const lower = i8x16.swizzle(v128.load(packed), lowerIndices);
    const upper = i8x16.swizzle(v128.load(packed + upperByte), upperIndices);
    v128.store(out, i32x4.shr_u(i32x4.mul(lower, lowerFactors), 32 - width));
    v128.store(out, i32x4.shr_u(i32x4.mul(upper, upperFactors), 32 - width), 16);
  }
}

export function prefixSum(values: usize, count: u32, start: u32, bias: u32): void {
  const zero = i32x4.splat(0);
  const biases = i32x4.splat(bias);
  let carry = i32x4.splat(start);
  for (const end = values + (count << 2); values < end; values += 16) {
    let sums = i32x4.add(v128.load(values), biases);
    sums = i32x4.add(sums, v128.shuffle<u32>(zero, sums, 3, 4, 5, 6));
    sums = i32x4.add(sums, v128.shuffle<u32>(zero, sums, 2, 3, 4, 5));
    sums = i32x4.add(sums, carry);
    v128.store(values, sums);
    carry = v128.shuffle<u32>(sums, sums, 3, 3, 3, 3);
  }
}

export function bitsAt(bytes: usize, firstBit: u32, width: u32): u32 {
  return <u32>((load<u64>(bytes) >> firstBit) & (((<u64>1) << width) - 1));
}

/** It gallops from `guess`, since each far probe of a bisection would miss the processor's cache. */
export function firstAtLeast(packed: usize, width: u32, count: u32, guess: u32, wanted: u32): u32 {
  let low = guess;
  let high = guess;
  for (let stride: u32 = 8; low > 0 && packedAt(packed, width, low - 1) >= wanted; stride <<= 1) {
    high = low - 1;
    low -= min(low, stride);
  }
  for (let stride: u32 = 8; high < count && packedAt(packed, width, high) < wanted; stride <<= 1) {
    low = high + 1;
    high = min(count, high + stride);
  }
  while (low < high) {
    const middle = (low + high) >> 1;
    if (packedAt(packed, width, middle) < wanted) low = middle + 1;
    else high = middle;
  }
  return low;
}
