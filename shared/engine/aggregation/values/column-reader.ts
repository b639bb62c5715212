import { WINDOW_DOCS } from '../../kernels/window.js';
import { type Numeric, residualOf } from '../../numeric.js';
import type { Column } from '../../segment/columns/column.js';
import type { Leaf } from '../../segment/leaf.js';
import type { BlockCollector, DocBlock } from '../aggregation.js';
import type { Scratch } from '../scratch.js';
import type { RowsCollector, ValueReader } from './value-reader.js';

/** A decoded window, as a `ColumnCursor` has it. */
interface Uneven {
  readonly values: Float64Array;
  readonly starts: Uint32Array;
  readonly residuals: Int16Array | undefined;
}

const NO_VALUES: Uneven = {
  values: new Float64Array(0),
  starts: new Uint32Array(WINDOW_DOCS + 1),
  residuals: undefined,
};

export class ColumnReader implements ValueReader {
  constructor(
    /** Undefined if the field is not mapped. */
    private readonly column: string | undefined,
    /** Stands in where a document has no value. */
    private readonly missing: Numeric | undefined,
    private readonly scratch: Scratch,
  ) {}

  columnIn({ segment }: Leaf): Column | undefined {
    return this.column === undefined ? undefined : segment.column(this.column);
  }

  boundsIn(leaves: readonly Leaf[]): { min: number; max: number } {
    const columns = leaves.flatMap((leaf) => this.columnIn(leaf) ?? []);
    return {
      min: Math.min(Number(this.missing ?? Infinity), ...columns.map(({ min }) => min)),
      max: Math.max(Number(this.missing ?? -Infinity), ...columns.map(({ max }) => max)),
    };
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
        this.spread(block, { values, starts, residuals }, collect);
      }
    };
  }

  /** Copies out the values of a window in which some document has none or several. */
  private spread(block: DocBlock, { values, starts, residuals }: Uneven, collect: RowsCollector): void {
    const { spreadDocs, spreadBuckets, spreadValues, spreadResiduals } = this.scratch;
    const hasMissing = this.missing !== undefined;
    const missingValue = Number(this.missing ?? 0);
    const missingResidual = residualOf(this.missing ?? 0);
    let rows = 0;
    for (let i = 0; i < block.count; i++) {
      const doc = block.docs[i];
      const start = starts[doc];
      const isMissing = hasMissing && start === starts[doc + 1];
      const end = isMissing ? start + 1 : starts[doc + 1];
      for (let index = start; index < end; index++) {
        spreadDocs[rows] = doc;
        spreadBuckets[rows] = block.buckets[i];
        spreadValues[rows] = isMissing ? missingValue : values[index];
        spreadResiduals[rows] = isMissing ? missingResidual : (residuals?.[index] ?? 0);
        if (++rows < WINDOW_DOCS) continue;
        collect(this.scratch.spreadRows(block, rows));
        rows = 0;
      }
    }
    if (rows > 0) collect(this.scratch.spreadRows(block, rows));
  }
}
