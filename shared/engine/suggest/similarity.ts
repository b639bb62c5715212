/** From 0 to 1, which is for equal words. */
export type Similarity = (a: string, b: string) => number;

/** A swap of neighbours is one edit. */
export const editSimilarity: Similarity = (a, b) => {
  const [first, second] = [[...a], [...b]];
  return complement(editDistance(first, second, true), Math.min(first.length, second.length));
};

export const SIMILARITIES = {
  internal: editSimilarity,
  damerau_levenshtein: editSimilarity,
  levenshtein: (a, b) => complement(editDistance(a, b, false), Math.max(a.length, b.length)),
  jaro_winkler: jaroWinkler,
} satisfies Record<string, Similarity>;

function complement(edits: number, length: number): number {
  return Math.fround(1 - Math.fround(edits / length));
}

function editDistance(a: ArrayLike<string>, b: ArrayLike<string>, allowsSwaps: boolean): number {
  let older: number[] = [];
  let previous = Array.from({ length: b.length + 1 }, (_, j) => j);
  for (let i = 1; i <= a.length; i++) {
    const row = [i];
    for (let j = 1; j <= b.length; j++) {
      row[j] = Math.min(previous[j] + 1, row[j - 1] + 1, previous[j - 1] + Number(a[i - 1] !== b[j - 1]));
      const isSwap = allowsSwaps && i > 1 && j > 1 && a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1];
      if (isSwap) row[j] = Math.min(row[j], older[j - 2] + 1);
    }
    [older, previous] = [previous, row];
  }
  return previous[b.length];
}

const WINKLER_THRESHOLD = 0.7;

function jaroWinkler(a: string, b: string): number {
  const [long, short] = a.length > b.length ? [a, b] : [b, a];
  const reach = Math.max((long.length >>> 1) - 1, 0);
  const places: number[] = [];
  for (let i = 0; i < short.length; i++) {
    let place = long.indexOf(short[i], i - reach);
    while (places.includes(place)) place = long.indexOf(short[i], place + 1);
    if (place >= 0 && place <= i + reach) places.push(place);
  }
  const common = places.length;
  if (common === 0) return 0;
  const swaps = places.toSorted((x, y) => x - y).filter((place, i) => long[place] !== long[places[i]]).length >>> 1;
  const jaro = (common / a.length + common / b.length + (common - swaps) / common) / 3;
  let prefix = 0;
  while (prefix < short.length && a[prefix] === b[prefix]) prefix++;
  return Math.fround(jaro < WINKLER_THRESHOLD ? jaro : jaro + Math.min(0.1, 1 / long.length) * prefix * (1 - jaro));
}
