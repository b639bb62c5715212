const WINDOW_BYTES: usize = 512;

export function copy(to: usize, from: usize, length: usize): void {
  // On shared memory, `memory.copy` leaves WebAssembly and moves unaligned data a byte at a time.
  for (let i: usize = 0; i < length; i += 16) v128.store(to + i, v128.load(from + i));
}

export function clearBits(bits: usize): void {
  for (let i: usize = 0; i < WINDOW_BYTES; i += 16) v128.store(bits + i, i64x2.splat(0));
}

export function fillBits(bits: usize, count: u32): void {
  const fullWords = count >> 6;
  for (let word: u32 = 0; word < 64; word++) store<i64>(bits + (word << 3), word < fullWords ? -1 : 0);
  if (fullWords < 64) store<u64>(bits + (fullWords << 3), ((<u64>1) << (count & 63)) - 1);
}

export function and(bits: usize, other: usize): bool {
  let any = i64x2.splat(0);
  for (let i: usize = 0; i < WINDOW_BYTES; i += 16) {
    const both = v128.and(v128.load(bits + i), v128.load(other + i));
    v128.store(bits + i, both);
    any = v128.or(any, both);
  }
  return v128.any_true(any);
}

export function andNot(bits: usize, other: usize): bool {
  let any = i64x2.splat(0);
  for (let i: usize = 0; i < WINDOW_BYTES; i += 16) {
    const rest = v128.andnot(v128.load(bits + i), v128.load(other + i));
    v128.store(bits + i, rest);
    any = v128.or(any, rest);
  }
  return v128.any_true(any);
}

export function or(bits: usize, other: usize): void {
  for (let i: usize = 0; i < WINDOW_BYTES; i += 16) {
    v128.store(bits + i, v128.or(v128.load(bits + i), v128.load(other + i)));
  }
}

export function countBits(bits: usize): u32 {
  let count: u64 = 0;
  for (let i: usize = 0; i < WINDOW_BYTES; i += 8) count += popcnt(load<u64>(bits + i));
  return <u32>count;
}

export function listBits(bits: usize, docs: usize): u32 {
  let out = docs;
  for (let first: u32 = 0; first < 4096; first += 64) {
    let word = load<u64>(bits + (first >> 3));
    if (word == <u64>-1) {
      let run = i16x8.add(i16x8.splat(<i16>first), i16x8(0, 1, 2, 3, 4, 5, 6, 7));
      for (const end = out + 128; out < end; out += 16) {
        v128.store(out, run);
        run = i16x8.add(run, i16x8.splat(8));
      }
      continue;
    }
    for (; word != 0; word &= word - 1, out += 2) store<u16>(out, first + <u32>ctz(word));
  }
  return <u32>((out - docs) >> 1);
}
