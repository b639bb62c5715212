// The two clauses of a conjunction that start from all documents.
import type { Bits, Scores } from '../../kernels/kernels.js';
import type { Segment } from '../../segment/segment.js';
import type { Filter, Matcher } from './matcher.js';

/** Matches every document, with the score of `inner` where that matches and else with none. */
export class Optional implements Matcher {
  readonly cost = Infinity;
  readonly countMin: number;
  readonly countMax: number;
  private readonly innerHits: Bits;
  private readonly innerScores: Scores;

  constructor(
    private readonly segment: Segment,
    private readonly inner: Matcher,
  ) {
    this.countMin = this.countMax = segment.docCount;
    this.innerHits = segment.workspace.allocateBits();
    this.innerScores = segment.workspace.allocateScores();
  }

  nextWindow(window: number): number {
    return window;
  }

  maxScore(window: number): number {
    return this.inner.maxScore(window);
  }

  narrow(): boolean {
    return true;
  }

  score(window: number, hits: Bits, scores: Scores, floor: number): boolean {
    // Where a score of nothing will not do, the clause is as good as required.
    if (floor >= 0) return this.inner.score(window, hits, scores, floor);
    const { innerHits, innerScores } = this;
    const { workspace } = this.segment;
    workspace.kernels.fillScores(hits, scores, 0);
    workspace.copyBits(innerHits, hits);
    if (this.inner.score(window, innerHits, innerScores, floor)) {
      workspace.kernels.addScores(hits, scores, innerHits, innerScores);
    }
    return true;
  }
}

/** Matches the documents that `inner` does not. */
export class Exclusion implements Filter {
  readonly cost = Number.MAX_VALUE;
  readonly countMin: number;
  readonly countMax: number;
  private readonly innerHits: Bits;

  constructor(
    private readonly segment: Segment,
    private readonly inner: Filter,
  ) {
    this.countMin = Math.max(0, segment.docCount - inner.countMax);
    this.countMax = segment.docCount - inner.countMin;
    this.innerHits = segment.workspace.allocateBits();
  }

  nextWindow(window: number): number {
    return window;
  }

  narrow(window: number, hits: Bits): boolean {
    const { workspace } = this.segment;
    workspace.copyBits(this.innerHits, hits);
    return !this.inner.narrow(window, this.innerHits) || workspace.kernels.andNot(hits, this.innerHits) !== 0;
  }
}
