// Two running sums let one addition start before the last has ended.
export function dotProduct(a: usize, b: usize, count: u32): f32 {
  const end = (<usize>count) << 2;
  let even = f32x4.splat(0);
  let odd = f32x4.splat(0);
  let at: usize = 0;
  for (; at + 32 <= end; at += 32) {
    even = f32x4.add(even, f32x4.mul(v128.load(a + at), v128.load(b + at)));
    odd = f32x4.add(odd, f32x4.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
  }
  let sum = sumLanes(f32x4.add(even, odd));
  for (; at < end; at += 4) sum += load<f32>(a + at) * load<f32>(b + at);
  return sum;
}

export function squaredDistance(a: usize, b: usize, count: u32): f32 {
  const end = (<usize>count) << 2;
  let even = f32x4.splat(0);
  let odd = f32x4.splat(0);
  let at: usize = 0;
  for (; at + 32 <= end; at += 32) {
    const first = f32x4.sub(v128.load(a + at), v128.load(b + at));
    const second = f32x4.sub(v128.load(a + at, 16), v128.load(b + at, 16));
    even = f32x4.add(even, f32x4.mul(first, first));
    odd = f32x4.add(odd, f32x4.mul(second, second));
  }
  let sum = sumLanes(f32x4.add(even, odd));
  for (; at < end; at += 4) {
    const difference = load<f32>(a + at) - load<f32>(b + at);
    sum += difference * difference;
  }
  return sum;
}

function sumLanes(lanes: v128): f32 {
  const low = f32x4.extract_lane(lanes, 0) + f32x4.extract_lane(lanes, 1);
  return low + f32x4.extract_lane(lanes, 2) + f32x4.extract_lane(lanes, 3);
}
