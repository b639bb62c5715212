import type { Bits, Scores } from '../../kernels/kernels.js';
import { END } from '../../kernels/window.js';
import type { Workspace } from '../../kernels/workspace.js';
import type { Filter, Matcher } from './matcher.js';

/** The first window from `window` on that none of `filters` rules out. */
export function nextCommonWindow(filters: readonly Pick<Filter, 'nextWindow'>[], window: number): number {
  for (let i = 0, agreed = 0; agreed < filters.length && window !== END; i = (i + 1) % filters.length) {
    const next = filters[i].nextWindow(window);
    agreed = next === window ? agreed + 1 : 1;
    window = next;
  }
  return window;
}

/** Matches what all of its clauses match, and adds up the scores of those that have one. */
export class Conjunction implements Matcher {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;
  /** The cheapest first. */
  private readonly clauses: Filter[];
  /** For each of `clauses`: itself if it scores. */
  private readonly scorers: (Matcher | undefined)[];
  private readonly bounds: number[];
  private clauseScores: Scores | undefined;

  constructor(
    private readonly workspace: Workspace,
    docCount: number,
    scoring: readonly Matcher[],
    filters: readonly Filter[],
  ) {
    this.clauses = [...scoring, ...filters].sort((a, b) => a.cost - b.cost);
    this.scorers = this.clauses.map((clause) => scoring.find((scorer) => scorer === clause));
    this.bounds = this.clauses.map(() => 0);
    this.cost = this.clauses[0].cost;
    const missedMax = this.clauses.reduce((sum, clause) => sum + docCount - clause.countMin, 0);
    this.countMin = Math.max(0, docCount - missedMax);
    this.countMax = Math.min(...this.clauses.map((clause) => clause.countMax));
    if (scoring.length > 1) this.clauseScores = workspace.allocateScores();
  }

  nextWindow(window: number): number {
    return nextCommonWindow(this.clauses, window);
  }

  maxScore(window: number): number {
    const { scorers, bounds } = this;
    let total = 0;
    for (let i = 0; i < scorers.length; i++) total += bounds[i] = scorers[i]?.maxScore(window) ?? 0;
    return total;
  }

  narrow(window: number, hits: Bits): boolean {
    for (const clause of this.clauses) if (!clause.narrow(window, hits)) return false;
    return true;
  }

  score(window: number, hits: Bits, scores: Scores, floor: number): boolean {
    const { clauses, scorers, bounds } = this;
    const { kernels } = this.workspace;
    const total = floor < 0 ? 0 : this.maxScore(window);
    let toCome = total;
    let hasScores = false;
    for (let i = 0; i < clauses.length; i++) {
      const scorer = scorers[i];
      if (scorer === undefined) {
        if (!clauses[i].narrow(window, hits)) return false;
        continue;
      }
      const target = hasScores ? (this.clauseScores as Scores) : scores;
      if (!scorer.score(window, hits, target, floor < 0 ? floor : floorLess(floor, total, bounds[i]))) return false;
      if (hasScores) kernels.addScores(hits, scores, hits, target);
      hasScores = true;
      if (floor < 0) continue;
      const needed = floorLess(floor, toCome, bounds[i]);
      toCome -= bounds[i];
      if (needed >= 0 && kernels.keepAbove(hits, scores, needed) === 0) return false;
    }
    if (!hasScores) kernels.fillScores(hits, scores, 0);
    return true;
  }
}

/** What a clause with bound `own` must beat, if clauses whose bounds come to `total` must beat `floor` together. */
export function floorLess(floor: number, total: number, own: number): number {
  return Number.isFinite(total) ? floor - (total - own) : -Infinity;
}
