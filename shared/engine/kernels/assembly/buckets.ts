// The loops that sort an aggregation's rows into buckets. See ./rows.ts.
import { isStriped, valueAt } from './rows';

/** The low word of a whole number's double, once this is added to it, is the number as an i32. */
const TO_LOW_WORD: f64 = 6755399441055744;

function toInteger(whole: f64): i32 {
  return <i32>reinterpret<i64>(whole + TO_LOW_WORD);
}

export function clear(start: usize, length: usize): void {
  for (let i: usize = 0; i < length; i += 16) v128.store(start + i, i64x2.splat(0));
}

export function fillIds(ids: usize, count: u32, id: i32): void {
  for (let i: u32 = 0; i < count; i += 4) v128.store(ids + (i << 2), i32x4.splat(id));
}

/** Of four whole f64. */
function distancesAt(values: usize, mins: v128): v128 {
  const low = f64x2.add(f64x2.sub(v128.load(values), mins), f64x2.splat(TO_LOW_WORD));
  const high = f64x2.add(f64x2.sub(v128.load(values, 16), mins), f64x2.splat(TO_LOW_WORD));
  return v128.shuffle<u32>(low, high, 0, 2, 4, 6);
}

/** Where a range of times is aggregated, nearly all rows are neighbours, and those are done eight at once. */
function areNeighbours(at: usize): bool {
  const neighbours = i16x8.add(v128.load16_splat(at), i16x8(0, 1, 2, 3, 4, 5, 6, 7));
  return !v128.any_true(v128.xor(neighbours, v128.load(at)));
}

export function idsByDistance(values: usize, at: usize, count: u32, min: f64, ids: usize): void {
  const mins = f64x2.splat(min);
  let row: u32 = 0;
  for (; row + 8 <= count && inline.always(areNeighbours(at + (row << 1))); row += 8) {
    const from = values + ((<usize>load<u16>(at + (row << 1))) << 3);
    v128.store(ids + (row << 2), inline.always(distancesAt(from, mins)));
    v128.store(ids + (row << 2), inline.always(distancesAt(from + 32, mins)), 16);
  }
  for (; row < count; row++) store<i32>(ids + (row << 2), toInteger(valueAt(values, at, row) - min));
}

export function idsOfIntegers(integers: usize, at: usize, count: u32, first: i32, step: i32, ids: usize): void {
  const firsts = i32x4.splat(first);
  const steps = i32x4.splat(step);
  let row: u32 = 0;
  for (; row + 8 <= count && inline.always(areNeighbours(at + (row << 1))); row += 8) {
    const from = integers + ((<usize>load<u16>(at + (row << 1))) << 2);
    v128.store(ids + (row << 2), i32x4.add(firsts, i32x4.mul(steps, v128.load(from))));
    v128.store(ids + (row << 2), i32x4.add(firsts, i32x4.mul(steps, v128.load(from, 16))), 16);
  }
  for (; row < count; row++) {
    store<i32>(ids + (row << 2), first + step * load<i32>(integers + ((<usize>load<u16>(at + (row << 1))) << 2)));
  }
}

export function idsByStep(
  values: usize,
  at: usize,
  count: u32,
  interval: f64,
  offset: f64,
  first: f64,
  ids: usize,
): void {
  for (let i: u32 = 0; i < count; i++) {
    store<i32>(ids + (i << 2), toInteger(floor((valueAt(values, at, i) - offset) / interval) - first));
  }
}

export function translateIds(ids: usize, count: u32, table: usize): void {
  const end = ids + (count << 2);
  for (; ids + 16 <= end; ids += 16) {
    store<i32>(ids, load<i32>(table + (load<i32>(ids) << 2)));
    store<i32>(ids, load<i32>(table + (load<i32>(ids, 4) << 2)), 4);
    store<i32>(ids, load<i32>(table + (load<i32>(ids, 8) << 2)), 8);
    store<i32>(ids, load<i32>(table + (load<i32>(ids, 12) << 2)), 12);
  }
  for (; ids < end; ids += 4) store<i32>(ids, load<i32>(table + (load<i32>(ids) << 2)));
}

export function idsOfRun(
  values: usize,
  at: usize,
  row: u32,
  count: u32,
  start: f64,
  end: f64,
  id: i32,
  ids: usize,
): u32 {
  for (; row < count; row++) {
    const value = valueAt(values, at, row);
    if (value < start || value >= end) break;
    store<i32>(ids + (row << 2), id);
  }
  return row;
}

/** Of two ids. */
function entriesOf(ids: usize, recent: usize): v128 {
  return v128.load64_lane(recent + (load<u32>(ids, 4) << 3), v128.load64_zero(recent + (load<u32>(ids) << 3)), 1);
}

export function recallBuckets(ids: usize, row: u32, count: u32, parent: i32, recent: usize): u32 {
  for (; row + 4 <= count; row += 4) {
    const four = ids + (row << 2);
    const low = inline.always(entriesOf(four, recent));
    const high = inline.always(entriesOf(four + 8, recent));
    if (v128.any_true(v128.xor(v128.shuffle<u32>(low, high, 0, 2, 4, 6), i32x4.splat(parent)))) break;
    v128.store(four, v128.shuffle<u32>(low, high, 1, 3, 5, 7));
  }
  for (; row < count; row++) {
    const entry = recent + (load<u32>(ids + (row << 2)) << 3);
    if (load<i32>(entry) != parent) break;
    store<i32>(ids + (row << 2), load<i32>(entry, 4));
  }
  return row;
}

function addToCount(counts: usize, bucket: u32, added: u32): void {
  store<u32>(counts + (bucket << 2), load<u32>(counts + (bucket << 2)) + added);
}

export function countBuckets(buckets: usize, count: u32, counts: usize, bucketLimit: u32, stripes: usize): void {
  const end = buckets + (count << 2);
  if (isStriped(count, bucketLimit)) {
    clear(stripes, bucketLimit << 4);
    for (; buckets + 16 <= end; buckets += 16) {
      addToCount(stripes, load<u32>(buckets) << 2, 1);
      addToCount(stripes + 4, load<u32>(buckets, 4) << 2, 1);
      addToCount(stripes + 8, load<u32>(buckets, 8) << 2, 1);
      addToCount(stripes + 12, load<u32>(buckets, 12) << 2, 1);
    }
    for (let bucket: u32 = 0; bucket < bucketLimit; bucket++, stripes += 16) {
      const halves = load<u64>(stripes) + load<u64>(stripes, 8);
      addToCount(counts, bucket, <u32>(halves + (halves >> 32)));
    }
  }
  for (; buckets < end; buckets += 4) addToCount(counts, load<u32>(buckets), 1);
}
