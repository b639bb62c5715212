// A total is three f64: a sum, what rounding took from it, and a count.
import { clear } from './buckets';
import { isStriped, valueAt } from './rows';

const TOTAL_BYTES: u32 = 24;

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

/** A stripe of an exact total is its sum and its count, which one addition takes care of. */
function addToStripe(stripe: usize, value: f64): void {
  v128.store(stripe, f64x2.add(v128.load(stripe), f64x2.replace_lane(f64x2.splat(1), 0, value)));
}

export function addToExactTotals(
  values: usize,
  at: usize,
  buckets: usize,
  count: u32,
  totals: usize,
  bucketLimit: u32,
  stripes: usize,
): void {
  const striped = isStriped(count, bucketLimit) ? count & ~3 : 0;
  addToTotals(values, at + (striped << 1), buckets + (striped << 2), count - striped, totals, bucketLimit, stripes);
  if (striped == 0) return;
  clear(stripes, bucketLimit << 6);
  for (const end = at + (striped << 1); at < end; at += 8, buckets += 16) {
    inline.always(addToStripe(stripes + (load<u32>(buckets) << 6), valueAt(values, at, 0)));
    inline.always(addToStripe(stripes + (load<u32>(buckets, 4) << 6) + 16, valueAt(values, at, 1)));
    inline.always(addToStripe(stripes + (load<u32>(buckets, 8) << 6) + 32, valueAt(values, at, 2)));
    inline.always(addToStripe(stripes + (load<u32>(buckets, 12) << 6) + 48, valueAt(values, at, 3)));
  }
  for (const end = stripes + (bucketLimit << 6); stripes < end; stripes += 64, totals += TOTAL_BYTES) {
    const half = f64x2.add(v128.load(stripes), v128.load(stripes, 16));
    const joined = f64x2.add(half, f64x2.add(v128.load(stripes, 32), v128.load(stripes, 48)));
    if (v128.any_true(joined)) addToTotal(totals, f64x2.extract_lane(joined, 0), f64x2.replace_lane(joined, 0, 0));
  }
}
