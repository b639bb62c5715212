import { WINDOW_DOCS, WINDOW_SHIFT } from '../../kernels/window.js';
import type { ColumnCursor } from './column-cursor.js';

/** Finds one document's values in a column. */
export class DocumentValues {
  /** Where they start in the cursor. */
  first = 0;

  /** Without a cursor no document has any. */
  constructor(readonly cursor: ColumnCursor | undefined) {}

  /** Turns to a document, numbered within the leaf, and returns how many values it has. */
  load(doc: number): number {
    const { cursor } = this;
    if (cursor === undefined) return 0;
    cursor.load(doc >>> WINDOW_SHIFT);
    const own = doc & (WINDOW_DOCS - 1);
    const { starts } = cursor;
    this.first = starts === undefined ? own : starts[own];
    return starts === undefined ? 1 : starts[own + 1] - this.first;
  }

  at(index: number): number {
    return (this.cursor as ColumnCursor).values[this.first + index];
  }
}
