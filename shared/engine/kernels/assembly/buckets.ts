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

/** Each increment of a count waits for the one before, so sixteen rows of one bucket are added at once. */
export function countBuckets(buckets: usize, count: u32, counts: usize): void {
  const end = buckets + (count << 2);
  for (; buckets + 64 <= end; buckets += 64) {
    const first = v128.load32_splat(buckets);
    const lower = v128.or(v128.xor(first, v128.load(buckets)), v128.xor(first, v128.load(buckets, 16)));
    const upper = v128.or(v128.xor(first, v128.load(buckets, 32)), v128.xor(first, v128.load(buckets, 48)));
    if (!v128.any_true(v128.or(lower, upper))) addToCount(counts, load<u32>(buckets), 16);
    else for (let i: usize = 0; i < 64; i += 4) addToCount(counts, load<u32>(buckets + i), 1);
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

export function addToTotals(values: usize, at: usize, buckets: usize, count: u32, totals: usize): void {
  for (let i: u32 = 0; i < count; i++) {
    const total = totals + load<u32>(buckets + (i << 2)) * 24;
    const value = valueAt(values, at, i);
    const before = load<f64>(total);
    const sum = before + value;
    store<f64>(total, sum);
    store<f64>(total, load<f64>(total, 8) + roundingLoss(before, value, sum), 8);
    store<f64>(total, load<f64>(total, 16) + 1, 16);
  }
}
