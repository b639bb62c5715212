/** One measurement's rounds: Pleiad's, then the peer's if there is one. */
export type Rounds = readonly (readonly number[])[];

/** Measures each contender once a round. They take turns to go first, so that drift in the machine favours neither. */
export async function alternate<T>(
  contenders: readonly T[],
  rounds: number,
  measure: (contender: T, round: number) => Promise<number>,
): Promise<Rounds> {
  const results = contenders.map((): number[] => []);
  const order = [...contenders.keys()];
  for (let round = 0; round < rounds; round++) {
    for (const at of order) results[at].push(await measure(contenders[at], round));
    order.reverse();
  }
  return results;
}

export function median(values: readonly number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return (sorted[Math.floor(middle)] + sorted[Math.ceil(middle)]) / 2;
}

export function geometricMean(values: readonly number[]): number {
  return Math.exp(values.reduce((sum, value) => sum + Math.log(value), 0) / values.length);
}

/** Each contender's median and, with a peer, the median of the rounds' ratios. */
export function summarize(rounds: Rounds): number[] {
  const medians = rounds.map(median);
  if (rounds.length === 1) return medians;
  const [ours, theirs] = rounds;
  return [...medians, median(ours.map((value, round) => value / theirs[round]))];
}
