// Scores are an f64 for each document of a window, and mean something only where the matching bit is set.
// That saves clearing 32 KiB for each window.

export function fillScores(hits: usize, scores: usize, score: f64): void {
  for (let i: usize = 0; i < 512; i += 8) {
    for (let word = load<u64>(hits + i); word != 0; word &= word - 1) {
      store<f64>(scores + (i << 6) + ((<usize>ctz(word)) << 3), score);
    }
  }
}

export function addScores(hits: usize, scores: usize, otherHits: usize, otherScores: usize): void {
  for (let i: usize = 0; i < 512; i += 8) {
    const other = load<u64>(otherHits + i);
    if (other == 0) continue;
    const known = load<u64>(hits + i);
    store<u64>(hits + i, known | other);
    for (let word = other & known; word != 0; word &= word - 1) {
      const at = (i << 6) + ((<usize>ctz(word)) << 3);
      store<f64>(scores + at, load<f64>(scores + at) + load<f64>(otherScores + at));
    }
    for (let word = other & ~known; word != 0; word &= word - 1) {
      const at = (i << 6) + ((<usize>ctz(word)) << 3);
      store<f64>(scores + at, load<f64>(otherScores + at));
    }
  }
}

export function keepAbove(hits: usize, scores: usize, floor: f64): bool {
  let any: u64 = 0;
  for (let i: usize = 0; i < 512; i += 8) {
    let kept: u64 = 0;
    for (let word = load<u64>(hits + i); word != 0; word &= word - 1) {
      const bit = ctz(word);
      kept |= (<u64>(load<f64>(scores + (i << 6) + ((<usize>bit) << 3)) > floor)) << bit;
    }
    store<u64>(hits + i, kept);
    any |= kept;
  }
  return any != 0;
}
