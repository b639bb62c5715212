import type { Bits } from '../../kernels/kernels.js';
import { END, WINDOW_DOCS } from '../../kernels/window.js';
import type { ColumnCursor } from '../../segment/columns/column-cursor.js';
import type { Column } from '../../segment/columns/column.js';
import type { Filter } from './matcher.js';

/** Decides on `cursor.values[index]`, which is known to lie within the filter's bounds. */
export type ValueTest = (cursor: ColumnCursor, index: number) => boolean;

/**
 * The documents with a value in `[min, max]` that passes `test`, if there is one.
 * Most windows are settled by their own bounds, and never decoded.
 */
export class ColumnFilter implements Filter {
  readonly cost: number;
  readonly countMin: number = 0;
  readonly countMax: number = 0;
  private readonly cursor: ColumnCursor;

  constructor(
    private readonly column: Column,
    private readonly min: number,
    private readonly max: number,
    private readonly test?: ValueTest,
    /** It is asked about no other windows. */
    private readonly windows = { from: 0, to: column.windowCount },
  ) {
    this.cursor = column.cursor(column.file.workspace.values);
    for (let window = windows.from; window < windows.to; window++) {
      if (!this.overlaps(window)) continue;
      this.countMax += Math.min(WINDOW_DOCS, column.valueCountIn(window));
      if (this.takesAll(window)) this.countMin += column.valueCountIn(window);
    }
    // Decoding a window costs the same however few hits are left, so postings go first.
    this.cost = Math.min(column.docCount, (windows.to - windows.from) * WINDOW_DOCS) + this.countMax;
  }

  nextWindow(window: number): number {
    while (window < this.windows.to && !this.overlaps(window)) window++;
    return window < this.windows.to ? window : END;
  }

  narrow(window: number, hits: Bits): boolean {
    if (!this.overlaps(window)) return false;
    if (this.takesAll(window)) return true;
    const { cursor } = this;
    cursor.reload(window);
    if (cursor.starts !== undefined) return this.narrowByDocument(hits);
    if (this.column.file.workspace.kernels.keepInRange(hits, cursor.pointer, this.min, this.max) === 0) return false;
    return this.test === undefined || this.narrowByDocument(hits);
  }

  private overlaps(window: number): boolean {
    const { column } = this;
    return column.valueCountIn(window) > 0 && column.minIn(window) <= this.max && column.maxIn(window) >= this.min;
  }

  private takesAll(window: number): boolean {
    const { column } = this;
    const isInside = column.minIn(window) >= this.min && column.maxIn(window) <= this.max;
    return isInside && this.test === undefined && column.hasOneEachIn(window);
  }

  private narrowByDocument(hits: Bits): boolean {
    const { kernels, selection, u8, u16 } = this.column.file.workspace;
    const count = kernels.listBits(hits, selection);
    let left = count;
    for (let i = 0; i < count; i++) {
      const doc = u16[(selection >>> 1) + i];
      if (this.accepts(doc)) continue;
      u8[hits + (doc >>> 3)] &= ~(1 << (doc & 7));
      left--;
    }
    return left > 0;
  }

  private accepts(doc: number): boolean {
    const { cursor, min, max, test } = this;
    const { starts, values } = cursor;
    const end = starts === undefined ? doc + 1 : starts[doc + 1];
    for (let i = starts === undefined ? doc : starts[doc]; i < end; i++) {
      if (values[i] >= min && values[i] <= max && (test === undefined || test(cursor, i))) return true;
    }
    return false;
  }
}
