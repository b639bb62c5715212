import type { IntList } from '../../encoding/lists.js';

/** One place in the phrase, moving through its positions in a document. */
interface Runner {
  readonly offset: number;
  /** The other places that could claim the same word of a document. */
  readonly rivals: Runner[];
  positions: IntList | undefined;
  next: number;
  /** Where the phrase would start if this place stood right. */
  start: number;
}

/**
 * Lucene's sloppy frequency. The hindmost place moves on until it passes another. The narrowest spread of starts that it
 * saw on the way is a match if it is within the slop, and counts `1 / (1 + spread)`.
 */
export class SloppyPhrase {
  private readonly runners: Runner[];
  /** The greatest of the starts. */
  private front = 0;

  constructor(
    slots: readonly { readonly position: number; readonly terms: readonly string[] }[],
    private readonly slop: number,
  ) {
    this.runners = slots.map(({ position }) => ({
      offset: position,
      rivals: [],
      positions: undefined,
      next: 0,
      start: 0,
    }));
    slots.forEach(({ terms }, own) => {
      const isRival = (other: number): boolean =>
        other !== own && slots[other].terms.some((term) => terms.includes(term));
      this.runners[own].rivals.push(...this.runners.filter((_, other) => isRival(other)));
    });
  }

  /** `positions` has a list for each slot, and none is empty. */
  frequency(positions: readonly IntList[]): number {
    if (!this.lineUp(positions)) return 0;
    let frequency = 0;
    for (let hasMore = true; hasMore;) {
      const runner = this.hindmost(undefined);
      const ahead = this.hindmost(runner).start;
      let spread = this.front - runner.start;
      while ((hasMore = this.advance(runner) && this.separate(runner)) && runner.start <= ahead) {
        spread = Math.min(spread, this.front - runner.start);
      }
      if (spread <= this.slop) frequency = Math.fround(frequency + Math.fround(1 / (1 + spread)));
    }
    return frequency;
  }

  private lineUp(positions: readonly IntList[]): boolean {
    this.front = -Infinity;
    this.runners.forEach((runner, slot) => {
      runner.positions = positions[slot];
      runner.next = 0;
      this.advance(runner);
    });
    return this.runners.every((runner) => this.separateFully(runner));
  }

  private separateFully(runner: Runner): boolean {
    while (rivalOf(runner) !== undefined) if (!this.separate(runner)) return false;
    return true;
  }

  /** Of two places on one word, the later in the phrase moves on. False if it has nowhere to go. */
  private separate(runner: Runner): boolean {
    for (let rival = rivalOf(runner); rival !== undefined; rival = rivalOf(runner)) {
      if (rival.offset >= runner.offset) runner = rival;
      if (!this.advance(runner)) return false;
    }
    return true;
  }

  private advance(runner: Runner): boolean {
    const { positions } = runner;
    if (positions === undefined || runner.next === positions.length) return false;
    runner.start = positions.values[runner.next++] - runner.offset;
    this.front = Math.max(this.front, runner.start);
    return true;
  }

  /** Of equals, the earliest in the phrase. */
  private hindmost(except: Runner | undefined): Runner {
    let last = this.runners[except === this.runners[0] ? 1 : 0];
    for (const runner of this.runners) if (runner !== except && runner.start < last.start) last = runner;
    return last;
  }
}

function rivalOf({ rivals, start, offset }: Runner): Runner | undefined {
  for (const rival of rivals) if (rival.start + rival.offset === start + offset) return rival;
  return undefined;
}
