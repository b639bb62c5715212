// The loops of aggregations. Row `i` has the f64 `values[at[i]]`, where `at` is of u16, and ids and buckets are i32.

function valueAt(values: usize, at: usize, row: u32): f64 {
  return load<f64>(values + ((<usize>load<u16>(at + (row << 1))) << 3));
}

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

export function idsByDistance(values: usize, at: usize, count: u32, min: f64, ids: usize): void {
  for (let i: u32 = 0; i < count; i++) store<i32>(ids + (i << 2), toInteger(valueAt(values, at, i) - min));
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

export function idsByTable(values: usize, at: usize, count: u32, table: usize, ids: usize): void {
  for (let i: u32 = 0; i < count; i++) {
    store<i32>(ids + (i << 2), load<i32>(table + (toInteger(valueAt(values, at, i)) << 2)));
  }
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

export function recallBuckets(ids: usize, row: u32, count: u32, parent: i32, recent: usize): u32 {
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

// Each addition to a bucket waits for the one before, and where buckets are few, one has most of the rows.
// Those are added up in four stripes that take turns, and are joined at the end.
const STRIPED_BUCKETS_MAX: u32 = 160;
const STRIPED_ROWS_PER_BUCKET: u32 = 16;

function isStriped(count: u32, bucketLimit: u32): bool {
  return bucketLimit <= STRIPED_BUCKETS_MAX && count >= bucketLimit * STRIPED_ROWS_PER_BUCKET;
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
    for (let i: u32 = 0; i < bucketLimit << 2; i++) addToCount(counts, i >> 2, load<u32>(stripes + (i << 2)));
  }
  for (; buckets < end; buckets += 4) addToCount(counts, load<u32>(buckets), 1);
}

/** Knuth's two-sum: exactly what `sum` lacks of `a + b`. */
function roundingLoss(a: f64, b: f64, sum: f64): f64 {
  const fromB = sum - a;
  return a - (sum - fromB) + (b - fromB);
}

export function addToOneTotal(values: usize, at: usize, count: u32, total: usize): void {
  let sum = load<f64>(total);
  let lost = load<f64>(total, 8);
  for (let i: u32 = 0; i < count; i++) {
    const value = valueAt(values, at, i);
    lost += roundingLoss(sum, value, sum + value);
    sum += value;
  }
  store<f64>(total, sum);
  store<f64>(total, lost, 8);
  store<f64>(total, load<f64>(total, 16) + count, 16);
}

const TOTAL_BYTES: u32 = 24;

function addToTotal(total: usize, value: f64, lostAndCount: v128): void {
  const before = load<f64>(total);
  const sum = before + value;
  store<f64>(total, sum);
  const lost = f64x2.extract_lane(lostAndCount, 0) + roundingLoss(before, value, sum);
  v128.store(total, f64x2.add(v128.load(total, 8), f64x2.replace_lane(lostAndCount, 0, lost)), 8);
}

export function addToTotals(
  values: usize,
  at: usize,
  buckets: usize,
  count: u32,
  totals: usize,
  bucketLimit: u32,
  stripes: usize,
): void {
  const one = f64x2(0, 1);
  let row: u32 = 0;
  if (isStriped(count, bucketLimit)) {
    clear(stripes, 4 * TOTAL_BYTES * bucketLimit);
    for (; row < count; row++) {
      const stripe = stripes + ((load<u32>(buckets + (row << 2)) << 2) | (row & 3)) * TOTAL_BYTES;
      inline.always(addToTotal(stripe, valueAt(values, at, row), one));
    }
    for (let i: u32 = 0, stripe = stripes; i < bucketLimit << 2; i++, stripe += TOTAL_BYTES) {
      addToTotal(totals + (i >> 2) * TOTAL_BYTES, load<f64>(stripe), v128.load(stripe, 8));
    }
  }
  for (; row < count; row++) {
    inline.always(addToTotal(totals + load<u32>(buckets + (row << 2)) * TOTAL_BYTES, valueAt(values, at, row), one));
  }
}
