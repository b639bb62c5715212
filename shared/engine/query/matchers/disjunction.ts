import type { Bits, Scores } from '../../kernels/kernels.js';
import { END, WINDOW_BYTES } from '../../kernels/window.js';
import type { Workspace } from '../../kernels/workspace.js';
import { floorLess } from './conjunction.js';
import type { Matcher } from './matcher.js';

interface Clause {
  readonly matcher: Matcher;
  /** In the current window. */
  bound: number;
}

/** Matches what at least `required` of its clauses match, and adds up their scores. */
export class Disjunction implements Matcher {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;
  private readonly clauses: Clause[];
  private boundsWindow = -1;
  private boundsTotal = 0;

  private readonly clauseHits: Bits;
  private readonly clauseScores: Scores;
  /** Plane `n` holds the documents that more than `n` clauses match. */
  private readonly planes: Bits;

  constructor(
    private readonly workspace: Workspace,
    matchers: readonly Matcher[],
    private readonly required = 1,
  ) {
    this.clauses = matchers.map((matcher) => ({ matcher, bound: 0 }));
    this.cost = matchers.reduce((sum, { cost }) => sum + cost, 0);
    this.countMin = required > 1 ? 0 : Math.max(...matchers.map(({ countMin }) => countMin));
    this.countMax = matchers.reduce((sum, { countMax }) => sum + countMax, 0);
    this.clauseHits = workspace.allocateBits();
    this.clauseScores = workspace.allocateScores();
    this.planes = workspace.allocate(required * WINDOW_BYTES);
  }

  nextWindow(window: number): number {
    let first = END;
    for (let i = 0; i < this.clauses.length && first > window; i++) {
      first = Math.min(first, this.clauses[i].matcher.nextWindow(window));
    }
    return first;
  }

  /** Also puts the clauses in the order of their bounds, the highest first. */
  maxScore(window: number): number {
    if (window === this.boundsWindow) return this.boundsTotal;
    const { clauses } = this;
    let total = 0;
    // The order seldom changes from one window to the next, which suits an insertion sort.
    for (let i = 0; i < clauses.length; i++) {
      const clause = clauses[i];
      total += clause.bound = clause.matcher.maxScore(window);
      let at = i;
      for (; at > 0 && clauses[at - 1].bound < clause.bound; at--) clauses[at] = clauses[at - 1];
      clauses[at] = clause;
    }
    this.boundsWindow = window;
    return (this.boundsTotal = total);
  }

  narrow(window: number, hits: Bits): boolean {
    const { workspace, clauseHits, planes, required } = this;
    const { kernels, integers } = workspace;
    const last = planes + (required - 1) * WINDOW_BYTES;
    for (let plane = planes; plane <= last; plane += WINDOW_BYTES) kernels.clearBits(plane);
    for (const { matcher } of this.clauses) {
      if (required === 1 && matcher.mark !== undefined) {
        matcher.mark(window, planes);
        continue;
      }
      workspace.copyBits(clauseHits, hits);
      if (!matcher.narrow(window, clauseHits)) continue;
      for (let plane = last; plane > planes; plane -= WINDOW_BYTES) {
        workspace.copyBits(integers, plane - WINDOW_BYTES);
        if (kernels.and(integers, clauseHits) !== 0) kernels.or(plane, integers);
      }
      kernels.or(planes, clauseHits);
    }
    return kernels.and(hits, last) !== 0;
  }

  /**
   * MAXSCORE. Once the clauses still to come could not lift a document above the floor on their own, they no longer
   * bring in documents: they only add to those found so far that still stand a chance.
   */
  score(window: number, hits: Bits, scores: Scores, floor: number): boolean {
    if (this.required > 1 && !this.narrow(window, hits)) return false;
    const { workspace, clauseHits, clauseScores, planes: found } = this;
    const { kernels } = workspace;
    const total = this.maxScore(window);
    let toCome = total;
    kernels.clearBits(found);
    for (const { matcher, bound } of this.clauses) {
      const isEssential = !(toCome <= floor);
      if (!isEssential && kernels.keepAbove(found, scores, floor - toCome) === 0) return false;
      workspace.copyBits(clauseHits, isEssential ? hits : found);
      const ownFloor = floorLess(floor, total, bound);
      if (ownFloor <= 0 && matcher.addScores !== undefined) matcher.addScores(window, clauseHits, found, scores);
      else if (matcher.score(window, clauseHits, clauseScores, ownFloor)) {
        kernels.addScores(found, scores, clauseHits, clauseScores);
      }
      toCome -= bound;
    }
    // A document that one clause dropped has a wrong sum by now, but it is one that falls below the floor.
    if (floor >= 0 && kernels.keepAbove(found, scores, floor) === 0) return false;
    return kernels.and(hits, found) !== 0;
  }
}
