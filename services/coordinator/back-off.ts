const FIRST_MS = 10;
const LONGEST_MS = 250;

/** How long to wait for a new cluster state before trying a shard again without one. Attempts count from zero. */
export function backOffMs(attempt: number): number {
  return Math.min(FIRST_MS * 2 ** attempt, LONGEST_MS);
}
