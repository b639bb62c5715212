import { packedBytes } from '../../encoding/byte-writer.js';
import type { Bits, Scores } from '../../kernels/kernels.js';
import type { TermEntry } from '../../segment/postings/postings-cursor.js';
import type { FieldTerms } from '../../segment/terms/field-terms.js';
import type { Bm25 } from '../bm25.js';
import { TermFilter } from './filters.js';
import type { Matcher } from './matcher.js';

export class TermMatcher extends TermFilter implements Matcher {
  private readonly padding: number;

  constructor(
    private readonly terms: FieldTerms,
    entry: TermEntry,
    private readonly bm25: Bm25,
    private readonly weight: number,
  ) {
    super(terms, entry);
    this.padding = bm25.padding(terms);
  }

  maxScore(window: number): number {
    if (this.postings.nextWindow(window) !== window) return 0;
    return this.bm25.bound(this.weight, this.postings.dilution(this.padding));
  }

  score(window: number, hits: Bits, scores: Scores, floor: number): boolean {
    const count = this.scoreIntoLanes(window, hits);
    if (count === 0) return false;
    const { kernels, selection, lanes } = this.terms.file.workspace;
    if (floor > 0) return kernels.spreadScoresFrom(selection, count, lanes, floor, hits, scores) !== 0;
    kernels.spreadScores(selection, count, lanes, scores);
    return true;
  }

  addScores(window: number, hits: Bits, known: Bits, scores: Scores): void {
    const count = this.scoreIntoLanes(window, hits);
    if (count === 0) return;
    const { kernels, selection, lanes } = this.terms.file.workspace;
    kernels.addSelectionScores(selection, count, lanes, known, scores);
    kernels.or(known, hits);
  }

  /** Returns the number of hits that are left. */
  private scoreIntoLanes(window: number, hits: Bits): number {
    const { postings } = this;
    const count = postings.select(window, hits);
    if (count === 0) return 0;
    // The kernel reads frequencies and norms together, and only one of them can be a view.
    const { kernels, integers } = this.terms.file.workspace;
    kernels.copy(integers, postings.frequencies(), packedBytes(postings.count, postings.frequencyWidth));
    this.bm25.scoreSelection(this.terms, window, count, integers, postings.frequencyWidth, this.weight);
    return count;
  }
}
