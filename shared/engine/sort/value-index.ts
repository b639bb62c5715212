import type { SortSpec } from '../search/search-spec.js';
import type { ColumnCursor } from '../segment/columns/column-cursor.js';

/** Which of the cursor's values a document is sorted by; -1 if it has none. */
export function indexToSortBy(cursor: ColumnCursor | undefined, doc: number, { mode }: SortSpec): number {
  if (cursor === undefined) return -1;
  const { starts } = cursor;
  if (starts === undefined) return doc;
  if (starts[doc] === starts[doc + 1]) return -1;
  return mode === 'max' ? starts[doc + 1] - 1 : starts[doc];
}
