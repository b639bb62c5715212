import type { Matcher } from '../query/matchers/matcher.js';
import type { Leaf } from '../segment/leaf.js';

/** Counts matches until there are more than the request tracks. From then on a search is free to skip. */
export class HitCounter {
  total = 0;
  private isLeafCounted = false;

  constructor(private tracked: number) {}

  /** Whether the matches of the current leaf's windows have to be added. */
  get isCounting(): boolean {
    return !this.isLeafCounted && this.total <= this.tracked;
  }

  /** Counts the leaf at once if what the matcher knows of itself is enough. */
  enter({ segment, deletions }: Leaf, { countMin, countMax }: Matcher): void {
    const known = countMin - (deletions?.count ?? 0) - (segment.nesting?.count ?? 0);
    this.isLeafCounted = known === countMax || this.total + known > this.tracked;
    if (this.isLeafCounted && this.total <= this.tracked) this.total += Math.max(0, known);
  }

  add(count: number): void {
    this.total += count;
  }

  /** For when all matches have been added. */
  close(): void {
    this.tracked = -1;
  }
}
