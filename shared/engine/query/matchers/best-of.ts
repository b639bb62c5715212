import type { Bits, Scores } from '../../kernels/kernels.js';
import type { Workspace } from '../../kernels/workspace.js';
import { floorLess } from './conjunction.js';
import { Disjunction } from './disjunction.js';
import { mapScores } from './frequency.js';
import type { Matcher } from './matcher.js';

/** Covers rounding to single precision, so that a bound is never below a score. */
const BOUND_MARGIN = 1 + 1e-6;

/** Matches what any clause matches. The best score counts in full, and the others times `tieBreaker`. */
export class BestOf implements Matcher {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;
  private readonly any: Disjunction;
  private readonly found: Bits;
  private readonly clauseHits: Bits;
  private readonly clauseScores: Scores;
  private readonly others: Scores;

  constructor(
    private readonly workspace: Workspace,
    private readonly clauses: readonly Matcher[],
    private readonly tieBreaker: number,
  ) {
    this.any = new Disjunction(workspace, clauses);
    this.cost = this.any.cost;
    this.countMin = this.any.countMin;
    this.countMax = this.any.countMax;
    this.found = workspace.allocateBits();
    this.clauseHits = workspace.allocateBits();
    this.clauseScores = workspace.allocateScores();
    this.others = workspace.allocateScores();
  }

  nextWindow(window: number): number {
    return this.any.nextWindow(window);
  }

  maxScore(window: number): number {
    const best = this.clauses.reduce((max, clause) => Math.max(max, clause.maxScore(window)), 0);
    if (this.tieBreaker === 0 || best === Infinity) return best * BOUND_MARGIN;
    return (best + (this.any.maxScore(window) - best) * this.tieBreaker) * BOUND_MARGIN;
  }

  narrow(window: number, hits: Bits): boolean {
    return this.any.narrow(window, hits);
  }

  score(window: number, hits: Bits, scores: Scores, floor: number): boolean {
    const { workspace, found, clauseHits, others, tieBreaker } = this;
    const { kernels, f64 } = workspace;
    kernels.clearBits(found);
    for (const clause of this.clauses) {
      const own = this.floorOf(clause, window, floor);
      if (own >= 0 && clause.maxScore(window) <= own) continue;
      workspace.copyBits(clauseHits, hits);
      if (clause.score(window, clauseHits, this.clauseScores, own)) this.takeClause(scores);
    }
    if (kernels.and(hits, found) === 0) return false;
    if (tieBreaker > 0)
      mapScores(workspace, hits, scores, (best, doc) => best + f64[(others >>> 3) + doc] * tieBreaker);
    return true;
  }

  /** A clause that stays below it either is not the best, or belongs to a document that stays below `floor`. */
  private floorOf(clause: Matcher, window: number, floor: number): number {
    const exact = floor / BOUND_MARGIN;
    if (floor < 0 || this.tieBreaker === 0) return exact;
    return floorLess(exact, this.any.maxScore(window), clause.maxScore(window));
  }

  private takeClause(scores: Scores): void {
    const { found, clauseHits } = this;
    const { kernels, selection, u8, u16, f64 } = this.workspace;
    const [best, others, own] = [scores >>> 3, this.others >>> 3, this.clauseScores >>> 3];
    const count = kernels.listBits(clauseHits, selection);
    for (let i = 0; i < count; i++) {
      const doc = u16[(selection >>> 1) + i];
      const score = Math.fround(f64[own + doc]);
      const isKnown = (u8[found + (doc >>> 3)] & (1 << (doc & 7))) !== 0;
      f64[others + doc] = isKnown ? f64[others + doc] + Math.min(score, f64[best + doc]) : 0;
      if (!isKnown || score > f64[best + doc]) f64[best + doc] = score;
    }
    kernels.or(found, clauseHits);
  }
}
