import type { Column } from '../../segment/columns/column.js';
import type { Leaf } from '../../segment/leaf.js';
import type { BlockCollector, DocBlock } from '../aggregation.js';

/** A block with a row for each value. Row `i` is `values[at[i]]`, of document `docs[i]` in bucket `buckets[i]`. */
export interface ValueRows extends DocBlock {
  readonly values: Float64Array;
  /** Beside `values`: what a double lacks of a large long. */
  readonly residuals: Int16Array | undefined;
  readonly at: Uint16Array;
  /** False if the rows are just the documents. Else a document's values ascend, and may run on into the next rows. */
  readonly isSpread: boolean;
}

export type RowsCollector = (rows: ValueRows) => void;

/** Turns documents into rows of values, so that no other loop has to mind how many values a document has. */
export interface ValueReader {
  forLeaf(leaf: Leaf, collect: RowsCollector): BlockCollector;
  /** Set if the values are just those of a column. */
  columnIn(leaf: Leaf): Column | undefined;
  /** No value in the leaves lies outside. Infinity and -Infinity if there is none. */
  boundsIn(leaves: readonly Leaf[]): { min: number; max: number };
}
