function widened(integers: usize, mins: v128, steps: v128): v128 {
  return f64x2.add(mins, f64x2.mul(steps, f64x2.convert_low_i32x4_s(v128.load64_zero(integers))));
}

export function widenIntegers(integers: usize, count: u32, min: f64, step: f64, values: usize): void {
  const mins = f64x2.splat(min);
  const steps = f64x2.splat(step);
  for (const end = integers + (count << 2); integers < end; integers += 32, values += 64) {
    v128.store(values, inline.always(widened(integers, mins, steps)));
    v128.store(values, inline.always(widened(integers + 8, mins, steps)), 16);
    v128.store(values, inline.always(widened(integers + 16, mins, steps)), 32);
    v128.store(values, inline.always(widened(integers + 24, mins, steps)), 48);
  }
}

export function widenFloats(floats: usize, count: u32, values: usize): void {
  for (const end = floats + (count << 2); floats < end; floats += 32, values += 64) {
    v128.store(values, f64x2.promote_low_f32x4(v128.load64_zero(floats)));
    v128.store(values, f64x2.promote_low_f32x4(v128.load64_zero(floats, 8)), 16);
    v128.store(values, f64x2.promote_low_f32x4(v128.load64_zero(floats, 16)), 32);
    v128.store(values, f64x2.promote_low_f32x4(v128.load64_zero(floats, 24)), 48);
  }
}

export function keepInRange(hits: usize, values: usize, min: f64, max: f64): bool {
  const mins = f64x2.splat(min);
  const maxes = f64x2.splat(max);
  let any: u64 = 0;
  for (let i: usize = 0; i < 512; i += 8) {
    const word = load<u64>(hits + i);
    if (word == 0) continue;
    let inside: u64 = 0;
    for (let bit: u32 = 0; bit < 64; bit += 2) {
      const pair = v128.load(values + (i << 6) + (bit << 3));
      inside |= (<u64>i64x2.bitmask(v128.and(f64x2.ge(pair, mins), f64x2.le(pair, maxes)))) << bit;
    }
    store<u64>(hits + i, word & inside);
    any |= word & inside;
  }
  return any != 0;
}
