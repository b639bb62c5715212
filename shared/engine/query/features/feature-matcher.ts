import type { Bits, Scores } from '../../kernels/kernels.js';
import type { ColumnCursor } from '../../segment/columns/column-cursor.js';
import type { Column } from '../../segment/columns/column.js';
import { ColumnFilter } from '../matchers/column-filter.js';
import type { Matcher } from '../matchers/matcher.js';

export interface ValueScoring {
  /** Only the column values within these count. */
  readonly min?: number;
  readonly max?: number;
  /** Of `cursor.values[index]`. */
  score(cursor: ColumnCursor, index: number): number;
  /** No value between two scores more. */
  bound(min: number, max: number): number;
}

/** Matches the documents that have a value, and scores each by its best. A window's bounds bound its scores. */
export class FeatureMatcher extends ColumnFilter implements Matcher {
  private readonly values: ColumnCursor;
  private readonly lowest: number;
  private readonly highest: number;

  constructor(
    private readonly source: Column,
    private readonly scoring: ValueScoring,
  ) {
    const { min = -Infinity, max = Infinity } = scoring;
    super(source, min, max);
    [this.lowest, this.highest] = [min, max];
    this.values = source.cursor(source.file.workspace.values);
  }

  maxScore(window: number): number {
    const min = Math.max(this.lowest, this.source.minIn(window));
    const max = Math.min(this.highest, this.source.maxIn(window));
    return min <= max ? Math.fround(this.scoring.bound(min, max)) : 0;
  }

  score(window: number, hits: Bits, scores: Scores, floor: number): boolean {
    if (this.maxScore(window) <= floor || !this.narrow(window, hits)) return false;
    const { kernels, selection, u16, f64 } = this.source.file.workspace;
    this.values.reload(window);
    const count = kernels.listBits(hits, selection);
    for (let i = 0; i < count; i++) {
      const doc = u16[(selection >>> 1) + i];
      f64[(scores >>> 3) + doc] = Math.fround(this.bestOf(doc));
    }
    return true;
  }

  private bestOf(doc: number): number {
    const { starts, values } = this.values;
    const end = starts === undefined ? doc + 1 : starts[doc + 1];
    let best = 0;
    for (let i = starts === undefined ? doc : starts[doc]; i < end; i++) {
      if (values[i] >= this.lowest && values[i] <= this.highest)
        best = Math.max(best, this.scoring.score(this.values, i));
    }
    return best;
  }
}
