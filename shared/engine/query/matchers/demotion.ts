import type { Bits, Scores } from '../../kernels/kernels.js';
import type { Workspace } from '../../kernels/workspace.js';
import { mapScores } from './frequency.js';
import { type Filter, type Matcher, NO_FLOOR } from './matcher.js';

/** Matches what `positive` does, and multiplies the score where `negative` matches too. */
export class Demotion implements Matcher {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;
  private readonly demoted: Bits;

  constructor(
    private readonly workspace: Workspace,
    private readonly positive: Matcher,
    private readonly negative: Filter,
    private readonly factor: number,
  ) {
    this.cost = positive.cost;
    this.countMin = positive.countMin;
    this.countMax = positive.countMax;
    this.demoted = workspace.allocateBits();
  }

  nextWindow(window: number): number {
    return this.positive.nextWindow(window);
  }

  maxScore(window: number): number {
    return this.factor > 1 ? Infinity : this.positive.maxScore(window);
  }

  narrow(window: number, hits: Bits): boolean {
    return this.positive.narrow(window, hits);
  }

  score(window: number, hits: Bits, scores: Scores, floor: number): boolean {
    const { workspace, demoted, factor } = this;
    if (!this.positive.score(window, hits, scores, factor > 1 ? NO_FLOOR : floor)) return false;
    workspace.copyBits(demoted, hits);
    if (this.negative.narrow(window, demoted))
      mapScores(workspace, demoted, scores, (score) => Math.fround(score) * factor);
    return true;
  }
}
