// Values that no column holds, such as a script's or a point's distance, reach aggregations as the same rows.
import { WINDOW_DOCS } from '../../kernels/window.js';
import type { Leaf } from '../../segment/leaf.js';
import type { BlockCollector, CollectContext, DocBlock } from '../aggregation.js';
import type { Scratch } from '../scratch.js';
import type { RowsCollector, ValueReader, ValueRows } from './value-reader.js';

/** Takes the values of one document. Those that are equal must follow each other. */
export interface ValueSink {
  /** The document's parent bucket. */
  readonly bucket: number;
  add(value: number, residual?: number): void;
}

class RowWriter implements ValueSink {
  bucket = 0;
  private count = 0;
  private doc = 0;
  private block!: DocBlock;

  constructor(
    private readonly scratch: Scratch,
    private readonly collect: RowsCollector,
  ) {}

  turnTo(block: DocBlock, row: number): void {
    this.block = block;
    this.doc = block.docs[row];
    this.bucket = block.buckets[row];
  }

  add(value: number, residual = 0): void {
    const { scratch, count } = this;
    scratch.spreadDocs[count] = this.doc;
    scratch.spreadBuckets[count] = this.bucket;
    scratch.spreadValues[count] = value;
    scratch.spreadResiduals[count] = residual;
    if (++this.count === WINDOW_DOCS) this.flush();
  }

  flush(): void {
    const { count } = this;
    this.count = 0;
    if (count > 0) this.collect(this.scratch.spreadRows(this.block, count));
  }
}

/** Gives the values of the document in one row of a block. */
export type Compute = (block: DocBlock, row: number, out: ValueSink) => void;

export function computedReader({ scratch }: CollectContext, computeIn: (leaf: Leaf) => Compute): ValueReader {
  return withoutColumn((leaf, collect) => {
    const compute = computeIn(leaf);
    const writer = new RowWriter(scratch, collect);
    return (block) => {
      for (let row = 0; row < block.count; row++) {
        writer.turnTo(block, row);
        compute(block, row, writer);
      }
      writer.flush();
    };
  });
}

/** Gives what becomes of `rows.values[index]`. */
export type Derive = (rows: ValueRows, index: number, out: ValueSink) => void;

/** `inner` is still at work while its values are handed on, so it must have been made with `scratch.aside()`. */
export function derivedReader(
  inner: ValueReader,
  { scratch }: CollectContext,
  deriveIn: (leaf: Leaf) => Derive,
): ValueReader {
  return withoutColumn((leaf, collect) => {
    const derive = deriveIn(leaf);
    const writer = new RowWriter(scratch, collect);
    return inner.forLeaf(leaf, (rows) => {
      for (let row = 0; row < rows.count; row++) {
        writer.turnTo(rows, row);
        derive(rows, rows.at[row], writer);
      }
      writer.flush();
    });
  });
}

export function withoutColumn(forLeaf: (leaf: Leaf, collect: RowsCollector) => BlockCollector): ValueReader {
  return { forLeaf, columnIn: () => undefined, boundsIn: () => ({ min: -Infinity, max: Infinity }) };
}

/** For the reader within a `derivedReader`. */
export function aside(context: CollectContext): CollectContext {
  return { ...context, scratch: context.scratch.aside() };
}
