import type { Bits, Pointer, Scores } from '../../kernels/kernels.js';
import { END, WINDOW_DOCS, WINDOW_SHIFT } from '../../kernels/window.js';
import { type ScoreMode, Tally } from '../../relations/tally.js';
import type { Nesting } from '../../segment/nesting.js';
import type { Segment } from '../../segment/segment.js';
import { type Filter, type Matcher, NO_FLOOR } from '../matchers/matcher.js';

/**
 * Matches the documents that hold, however deeply, a nested document that matches. It need not know at which level it
 * stands, since it is offered only the documents of that level.
 */
export class BlockJoin implements Matcher {
  readonly cost: number;
  readonly countMin = 0;
  readonly countMax: number;
  private readonly tally: Tally;
  private readonly childHits: Bits;
  private readonly childScores: Scores;
  private readonly docs: Pointer;

  constructor(
    private readonly segment: Segment,
    private readonly nesting: Nesting,
    private readonly ofPath: Filter,
    private readonly child: Matcher,
    private readonly mode: ScoreMode,
  ) {
    const { workspace } = segment;
    this.cost = child.cost;
    this.countMax = segment.docCount;
    this.tally = new Tally(WINDOW_DOCS, mode);
    this.childHits = workspace.allocateBits();
    this.childScores = workspace.allocateScores();
    this.docs = workspace.allocate(WINDOW_DOCS * 2);
  }

  nextWindow(window: number): number {
    const next = this.child.nextWindow(window);
    if (next >= this.segment.windowCount) return END;
    return Math.max(window, this.nesting.rootOf(next * WINDOW_DOCS) >>> WINDOW_SHIFT);
  }

  maxScore(): number {
    return this.mode === 'none' ? 0 : Infinity;
  }

  narrow(window: number, hits: Bits): boolean {
    this.gather(window, false);
    return this.keep(hits, undefined);
  }

  score(window: number, hits: Bits, scores: Scores): boolean {
    this.gather(window, this.mode !== 'none');
    return this.keep(hits, scores);
  }

  /** Tallies the children of a window's documents. Those of the last may run on into later windows. */
  private gather(window: number, isScored: boolean): void {
    const { segment, nesting, ofPath, child, childHits, childScores } = this;
    const first = window * WINDOW_DOCS;
    const end = nesting.endOf(nesting.rootOf(first + segment.docsIn(window) - 1));
    this.tally.counts.fill(0);
    for (let own = window; own * WINDOW_DOCS < end; own++) {
      if (child.nextWindow(own) !== own) continue;
      segment.workspace.kernels.fillBits(childHits, Math.min(WINDOW_DOCS, end - own * WINDOW_DOCS));
      if (!ofPath.narrow(own, childHits)) continue;
      const isFound = isScored ? child.score(own, childHits, childScores, NO_FLOOR) : child.narrow(own, childHits);
      if (isFound) this.credit(own * WINDOW_DOCS, first);
    }
  }

  private credit(childBase: number, first: number): void {
    const { kernels, u16, f64 } = this.segment.workspace;
    const { parents } = this.nesting;
    const count = kernels.listBits(this.childHits, this.docs);
    for (let i = 0; i < count; i++) {
      const child = u16[(this.docs >>> 1) + i];
      const score = Math.fround(f64[(this.childScores >>> 3) + child]);
      for (let holder = parents[childBase + child]; holder >= first; holder = parents[holder]) {
        if (holder - first < WINDOW_DOCS) this.tally.add(holder - first, score);
      }
    }
  }

  private keep(hits: Bits, scores: Scores | undefined): boolean {
    const { kernels, u8, u16, f64 } = this.segment.workspace;
    const count = kernels.listBits(hits, this.docs);
    let isAnyLeft = false;
    for (let i = 0; i < count; i++) {
      const doc = u16[(this.docs >>> 1) + i];
      if (this.tally.counts[doc] === 0) {
        u8[hits + (doc >>> 3)] &= ~(1 << (doc & 7));
        continue;
      }
      isAnyLeft = true;
      if (scores !== undefined) f64[(scores >>> 3) + doc] = this.tally.score(doc);
    }
    return isAnyLeft;
  }
}
