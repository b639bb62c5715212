import { WINDOW_DOCS } from '../../kernels/window.js';
import { type Numeric, residualOf } from '../../numeric.js';
import type { ColumnCursor } from '../../segment/columns/column-cursor.js';
import type { Column } from '../../segment/columns/column.js';
import type { Leaf } from '../../segment/leaf.js';
import type { BlockCollector, DocBlock } from '../aggregation.js';
import type { MemoryBudget } from '../memory-budget.js';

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

type Decoded = Pick<ColumnCursor, 'values' | 'starts' | 'residuals'>;

const NO_VALUES: Decoded = {
  values: new Float64Array(0),
  starts: new Uint32Array(WINDOW_DOCS + 1),
  residuals: undefined,
};
/** 0, 1, 2 and so on, for a whole window. */
export const IN_ORDER = new Uint16Array(WINDOW_DOCS).map((_, row) => row);

/** Turns documents into rows of values, so that no other loop has to mind how many values a document has. */
export class ValueReader {
  private spread: SpreadRows | undefined;

  constructor(
    /** Undefined if the field is not mapped. */
    private readonly column: string | undefined,
    /** Stands in where a document has no value. */
    private readonly missing: Numeric | undefined,
    private readonly memory: MemoryBudget,
  ) {}

  columnIn({ segment }: Leaf): Column | undefined {
    return this.column === undefined ? undefined : segment.column(this.column);
  }

  forLeaf(leaf: Leaf, collect: RowsCollector): BlockCollector {
    const cursor = this.columnIn(leaf)?.cursor();
    if (cursor === undefined && this.missing === undefined) return () => {};
    return (block) => {
      cursor?.load(block.window);
      const { values, starts, residuals } = cursor ?? NO_VALUES;
      if (starts === undefined) {
        const { window, count, docs, buckets, bucketLimit, soleBucket } = block;
        collect({
          window,
          count,
          docs,
          buckets,
          bucketLimit,
          soleBucket,
          values,
          residuals,
          at: docs,
          isSpread: false,
        });
      } else {
        this.spread ??= new SpreadRows(this.missing, this.memory);
        this.spread.read(block, values, starts, residuals, collect);
      }
    };
  }
}

/** Copies out the values of a window in which some document has none or several. */
class SpreadRows {
  private readonly docs: Uint16Array;
  private readonly buckets: Int32Array;
  private readonly values: Float64Array;
  private readonly residuals: Int16Array;
  private readonly hasMissing: boolean;
  private readonly missingValue: number;
  private readonly missingResidual: number;

  constructor(missing: Numeric | undefined, memory: MemoryBudget) {
    this.docs = memory.allocate(Uint16Array, WINDOW_DOCS);
    this.buckets = memory.allocate(Int32Array, WINDOW_DOCS);
    this.values = memory.allocate(Float64Array, WINDOW_DOCS);
    this.residuals = memory.allocate(Int16Array, WINDOW_DOCS);
    this.hasMissing = missing !== undefined;
    this.missingValue = Number(missing ?? 0);
    this.missingResidual = residualOf(missing ?? 0);
  }

  read(
    block: DocBlock,
    values: Float64Array,
    starts: Uint32Array,
    residuals: Int16Array | undefined,
    collect: RowsCollector,
  ): void {
    let rows = 0;
    for (let i = 0; i < block.count; i++) {
      const doc = block.docs[i];
      const start = starts[doc];
      const isMissing = this.hasMissing && start === starts[doc + 1];
      const end = isMissing ? start + 1 : starts[doc + 1];
      for (let index = start; index < end; index++) {
        this.docs[rows] = doc;
        this.buckets[rows] = block.buckets[i];
        this.values[rows] = isMissing ? this.missingValue : values[index];
        this.residuals[rows] = isMissing ? this.missingResidual : (residuals?.[index] ?? 0);
        if (++rows < WINDOW_DOCS) continue;
        collect(this.firstRows(block, rows));
        rows = 0;
      }
    }
    if (rows > 0) collect(this.firstRows(block, rows));
  }

  private firstRows({ window, bucketLimit, soleBucket }: DocBlock, count: number): ValueRows {
    const { docs, buckets, values, residuals } = this;
    return { window, count, docs, buckets, bucketLimit, soleBucket, values, residuals, at: IN_ORDER, isSpread: true };
  }
}
