// Matching by how often something occurs, for whatever is neither one term nor an exact phrase.
import type { Bits, Scores } from '../../kernels/kernels.js';
import { END } from '../../kernels/window.js';
import type { Workspace } from '../../kernels/workspace.js';
import type { PostingsCursor } from '../../segment/postings/postings-cursor.js';
import type { Filter, Matcher } from './matcher.js';

/** A matcher whose scores are frequencies. */
export interface Occurrences extends Filter {
  /** As `narrow`, and writes the frequency of each hit. */
  count(window: number, hits: Bits, frequencies: Scores): boolean;
}

/** Turns frequencies into scores. */
export interface Saturation {
  /** No score is higher. */
  readonly bound: number;
  apply(window: number, hits: Bits, scores: Scores): void;
}

export class FrequencyMatcher implements Matcher {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;

  constructor(
    private readonly occurrences: Occurrences,
    private readonly saturation: Saturation,
  ) {
    this.cost = occurrences.cost;
    this.countMin = occurrences.countMin;
    this.countMax = occurrences.countMax;
  }

  nextWindow(window: number): number {
    return this.occurrences.nextWindow(window);
  }

  maxScore(window: number): number {
    return this.nextWindow(window) === window ? this.saturation.bound : 0;
  }

  narrow(window: number, hits: Bits): boolean {
    return this.occurrences.narrow(window, hits);
  }

  score(window: number, hits: Bits, scores: Scores): boolean {
    if (!this.occurrences.count(window, hits, scores)) return false;
    this.saturation.apply(window, hits, scores);
    return true;
  }
}

/** Several terms that count as one. */
export class SynonymOccurrences implements Occurrences {
  readonly cost: number;
  readonly countMin: number;
  readonly countMax: number;
  private readonly termHits: Bits;
  private readonly found: Bits;

  constructor(
    private readonly workspace: Workspace,
    private readonly cursors: readonly PostingsCursor[],
    docFrequencies: readonly number[],
  ) {
    this.cost = this.countMax = docFrequencies.reduce((sum, count) => sum + count, 0);
    this.countMin = Math.max(...docFrequencies);
    this.termHits = workspace.allocateBits();
    this.found = workspace.allocateBits();
  }

  nextWindow(window: number): number {
    return this.cursors.reduce((first, cursor) => Math.min(first, cursor.nextWindow(window)), END);
  }

  narrow(window: number, hits: Bits): boolean {
    const { workspace, termHits, found } = this;
    workspace.kernels.clearBits(found);
    for (const cursor of this.cursors) {
      workspace.copyBits(termHits, hits);
      if (cursor.narrow(window, termHits)) workspace.kernels.or(found, termHits);
    }
    return workspace.kernels.and(hits, found) !== 0;
  }

  count(window: number, hits: Bits, frequencies: Scores): boolean {
    if (!this.narrow(window, hits)) return false;
    const { workspace, termHits } = this;
    const { kernels, selection, integers, u32, f64 } = workspace;
    kernels.fillScores(hits, frequencies, 0);
    for (const cursor of this.cursors) {
      workspace.copyBits(termHits, hits);
      const count = cursor.select(window, termHits);
      if (count > 0) kernels.unpack(cursor.frequencies(), cursor.frequencyWidth, cursor.count, integers);
      for (let i = 0; i < count; i++) {
        const selected = u32[(selection >>> 2) + i];
        f64[(frequencies >>> 3) + (selected & 0xffff)] += u32[(integers >>> 2) + (selected >>> 16)] + 1;
      }
    }
    return true;
  }
}

/** Replaces the score of each hit. `doc` is numbered within the window. */
export function mapScores(
  { kernels, selection, u16, f64 }: Workspace,
  hits: Bits,
  scores: Scores,
  change: (score: number, doc: number) => number,
): void {
  const count = kernels.listBits(hits, selection);
  for (let i = 0; i < count; i++) {
    const doc = u16[(selection >>> 1) + i];
    f64[(scores >>> 3) + doc] = change(f64[(scores >>> 3) + doc], doc);
  }
}
