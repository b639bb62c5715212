import type { Bits, Scores } from '../../kernels/kernels.js';
import { WINDOW_BYTES, WINDOW_DOCS } from '../../kernels/window.js';
import type { Workspace } from '../../kernels/workspace.js';
import { type Matcher, NO_FLOOR } from '../matchers/matcher.js';

/** Works out the scores of one leaf's matches anew. */
export interface Rescorer {
  readonly needsScores: boolean;
  /** Called before the documents of a window are scored. */
  turnTo?(window: number, hits: Bits): void;
  /** `doc` is numbered within the leaf. */
  score(doc: number, innerScore: number): number;
}

/** Keeps those of `hits` that pass, in ascending order. `test` may use the workspace's temporaries. */
export function retainHits({ u32 }: Workspace, hits: Bits, test: (doc: number) => boolean): boolean {
  let anyLeft = 0;
  for (let word = 0; word < WINDOW_BYTES / 4; word++) {
    let kept = u32[(hits >>> 2) + word];
    for (let rest = kept; rest !== 0; rest &= rest - 1) {
      const bit = 31 - Math.clz32(rest & -rest);
      if (!test(word * 32 + bit)) kept &= ~(1 << bit);
    }
    u32[(hits >>> 2) + word] = kept;
    anyLeft |= kept;
  }
  return anyLeft !== 0;
}

/** Nothing is known of a function's scores in advance, so no match is ever skipped. */
export class RescoringMatcher implements Matcher {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;
  /** Set if scores decide what matches. */
  private readonly ownScores: Scores | undefined;

  constructor(
    private readonly workspace: Workspace,
    private readonly inner: Matcher,
    private readonly rescorer: Rescorer,
    private readonly scoreMin = -Infinity,
  ) {
    this.ownScores = scoreMin === -Infinity ? undefined : workspace.allocateScores();
    this.cost = inner.cost;
    this.countMin = this.ownScores === undefined ? inner.countMin : 0;
    this.countMax = inner.countMax;
  }

  nextWindow(window: number): number {
    return this.inner.nextWindow(window);
  }

  maxScore(): number {
    return Infinity;
  }

  narrow(window: number, hits: Bits): boolean {
    return this.ownScores === undefined ? this.inner.narrow(window, hits) : this.score(window, hits, this.ownScores);
  }

  score(window: number, hits: Bits, scores: Scores): boolean {
    const { inner, rescorer, workspace } = this;
    const { needsScores } = rescorer;
    if (!(needsScores ? inner.score(window, hits, scores, NO_FLOOR) : inner.narrow(window, hits))) return false;
    rescorer.turnTo?.(window, hits);
    const { f64 } = workspace;
    const [first, slot, scoreMin] = [window * WINDOW_DOCS, scores >>> 3, Math.fround(this.scoreMin)];
    return retainHits(workspace, hits, (doc) => {
      f64[slot + doc] = Math.fround(rescorer.score(first + doc, needsScores ? Math.fround(f64[slot + doc]) : 0));
      return f64[slot + doc] >= scoreMin;
    });
  }
}
