import type { Bits, Kernels, Scores } from '../../kernels/kernels.js';
import type { Filter, Matcher } from './matcher.js';

/** Gives each of a filter's matches the same score. */
export class ConstantMatcher implements Matcher {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;
  private readonly value: number;

  constructor(
    private readonly kernels: Kernels,
    private readonly filter: Filter,
    score: number,
  ) {
    this.cost = filter.cost;
    this.countMin = filter.countMin;
    this.countMax = filter.countMax;
    this.value = Math.fround(score);
  }

  nextWindow(window: number): number {
    return this.filter.nextWindow(window);
  }

  maxScore(): number {
    return this.value;
  }

  narrow(window: number, hits: Bits): boolean {
    return this.filter.narrow(window, hits);
  }

  score(window: number, hits: Bits, scores: Scores, floor: number): boolean {
    if (this.value <= floor || !this.filter.narrow(window, hits)) return false;
    this.kernels.fillScores(hits, scores, this.value);
    return true;
  }
}
