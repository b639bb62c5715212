// A selection lists the postings that matter in a window, each as one u32: its index in the block << 16 | its document.
import { clearBits } from './bits';
import { packedAt, setBit } from './packed';

export function selectSparse(docs: usize, from: u32, base: u32, hits: usize, selection: usize): u32 {
  let out = selection;
  for (let index = from; ; index++) {
    const doc = load<u32>(docs + (index << 2)) - base;
    if (doc >= 4096) break;
    // Whether a posting is kept cannot be predicted, so it is written anyway and the pointer moves or not.
    store<u32>(out, (index << 16) | doc);
    out += (((<u32>load<u8>(hits + (doc >> 3))) >> (doc & 7)) & 1) << 2;
  }
  clearBits(hits);
  for (let at = selection; at < out; at += 4) setBit(hits, load<u16>(at));
  return <u32>((out - selection) >> 2);
}

export function selectDense(docs: usize, hits: usize, selection: usize): u32 {
  let out = selection;
  let rank: u32 = 0;
  for (let first: u32 = 0; first < 4096; first += 64) {
    const word = load<u64>(docs + (first >> 3));
    let kept = word & load<u64>(hits + (first >> 3));
    store<u64>(hits + (first >> 3), kept);
    for (; kept != 0; kept &= kept - 1, out += 4) {
      const index = rank + <u32>popcnt(word & ~kept & (kept - 1));
      store<u32>(out, (index << 16) | (first + <u32>ctz(kept)));
    }
    rank += <u32>popcnt(word);
  }
  return <u32>((out - selection) >> 2);
}

export function markSparse(docs: usize, base: u32, bits: usize): void {
  for (; load<u32>(docs) - base < 4096; docs += 4) setBit(bits, load<u32>(docs) - base);
}

export function markDocs(docs: usize, count: u32, bits: usize): void {
  for (const end = docs + (count << 2); docs < end; docs += 4) setBit(bits, load<u32>(docs));
}

export function scoreSelection(
  selection: usize,
  count: u32,
  frequencies: usize,
  width: u32,
  norms: usize,
  inverseNorms: usize,
  weight: f32,
  lanes: usize,
): void {
  const end = count << 2;
  for (let i: u32 = 0; i < end; i += 4) {
    const frequency = <i32>packedAt(frequencies, width, load<u16>(selection + i, 2)) + 1;
    const norm = <u32>load<u8>(norms + load<u16>(selection + i));
    store<f32>(lanes + i, <f32>frequency * load<f32>(inverseNorms + (norm << 2)));
  }
  const weights = f32x4.splat(weight);
  for (let i: u32 = 0; i < end; i += 16) {
    const saturated = f32x4.div(weights, f32x4.add(f32x4.splat(1), v128.load(lanes + i)));
    v128.store(lanes + i, f32x4.sub(weights, saturated));
  }
}

function spreadScore(selection: usize, lanes: usize, at: u32, scores: usize): void {
  store<f64>(scores + ((<u32>load<u16>(selection + at)) << 3), <f64>load<f32>(lanes + at));
}

export function spreadScores(selection: usize, count: u32, lanes: usize, scores: usize): void {
  for (let at: u32 = 0; at < count << 2; at += 4) inline.always(spreadScore(selection, lanes, at, scores));
}

export function spreadScoresFrom(
  selection: usize,
  count: u32,
  lanes: usize,
  least: f32,
  hits: usize,
  scores: usize,
): bool {
  const leasts = f32x4.splat(least);
  let any: u32 = 0;
  clearBits(hits);
  v128.store(lanes + (count << 2), f32x4.splat(-Infinity));
  for (let four: u32 = 0; four < count << 2; four += 16) {
    let kept: u32 = i32x4.bitmask(f32x4.ge(v128.load(lanes + four), leasts));
    for (any |= kept; kept != 0; kept &= kept - 1) {
      const at = four + (ctz(kept) << 2);
      inline.always(spreadScore(selection, lanes, at, scores));
      setBit(hits, load<u16>(selection + at));
    }
  }
  return any != 0;
}

export function addSelectionScores(selection: usize, count: u32, lanes: usize, known: usize, scores: usize): void {
  for (let at: u32 = 0; at < count << 2; at += 4) {
    const doc = <u32>load<u16>(selection + at);
    // Whether it has a score cannot be predicted, so what stands there is masked rather than skipped.
    const mask = -(((<i64>load<u8>(known + (doc >> 3))) >> (doc & 7)) & 1);
    const before = reinterpret<f64>(load<i64>(scores + (doc << 3)) & mask);
    store<f64>(scores + (doc << 3), before + <f64>load<f32>(lanes + at));
  }
}
