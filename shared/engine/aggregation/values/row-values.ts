import { WINDOW_DOCS } from '../../kernels/window.js';
import type { Leaf } from '../../segment/leaf.js';
import { type BlockCollector, type CollectContext, NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { Keys } from '../keys/keys.js';
import { workspaceArray } from '../memory.js';
import type { ValueReader } from './value-reader.js';

/** The values of each row of one block, for aggregations that put several fields of a document together. */
export class RowValues {
  /** Row `i` has `values` from `starts[i]` up to `starts[i + 1]`. */
  readonly starts = new Int32Array(WINDOW_DOCS + 1);
  values: Float64Array;
  private readonly slots: BucketSlots<Float64Array>;
  private readonly rowNumbers: Int32Array;

  /** With `keys`, the values are the ids of those. */
  constructor(
    private readonly reader: ValueReader,
    private readonly context: CollectContext,
    private readonly keys?: Keys,
  ) {
    this.slots = new BucketSlots(Float64Array, context.memory);
    this.values = this.slots.covering(0);
    this.rowNumbers = workspaceArray(context.shard.workspace, Int32Array, WINDOW_DOCS);
    this.rowNumbers.set(context.scratch.inOrder);
  }

  /** What it returns loads a block. */
  forLeaf(leaf: Leaf): BlockCollector {
    const { starts, rowNumbers } = this;
    const { ids } = this.context.scratch;
    const identify = this.keys?.forLeaf(leaf);
    let filled = 0;
    // Each row poses as a parent bucket, so the reader tells which row a value is of.
    const read = this.reader.forLeaf(leaf, (rows) => {
      const values = (this.values = this.slots.covering(filled + rows.count));
      identify?.(rows, ids);
      for (let i = 0; i < rows.count; i++) {
        values[filled++] = identify === undefined ? rows.values[rows.at[i]] : ids[i];
        starts[rows.buckets[i] + 1]++;
      }
    });
    return ({ window, count, docs }) => {
      filled = 0;
      starts.fill(0, 0, count + 1);
      read({ window, count, docs, buckets: rowNumbers, bucketLimit: count, soleBucket: NONE });
      for (let row = 0; row < count; row++) starts[row + 1] += starts[row];
    };
  }
}
