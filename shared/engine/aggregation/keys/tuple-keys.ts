import { type CollectContext, NONE } from '../aggregation.js';
import { computedReader, type ValueSink, withoutColumn } from '../values/derived-reader.js';
import { RowValues } from '../values/row-values.js';
import type { ValueReader } from '../values/value-reader.js';
import { KeyTable } from './key-table.js';
import { type Identify, idsAsValues, type Keys } from './keys.js';

export interface TuplePart {
  readonly reader: ValueReader;
  readonly keys: Keys;
  /** A document without a value has `NONE` in this part. Else it has no tuple. */
  readonly keepsMissing?: boolean;
}

/** The id of a key of each part. */
export type Tuple = Int32Array;

const CHECKPOINT_MASK = 0xffff;

/** A key for each combination of a document's values in several fields. `reader` gives their ids. */
export class TupleKeys implements Keys {
  readonly reader: ValueReader;
  private readonly columns: readonly RowValues[];
  /** A trie: at each level, the id of that part's key, tagged with the node above. */
  private readonly levels: readonly KeyTable[];
  private readonly current: Tuple;
  private combinations = 0;

  constructor(
    private readonly parts: readonly TuplePart[],
    private readonly context: CollectContext,
    private readonly admits?: (tuple: Tuple) => boolean,
  ) {
    this.columns = parts.map(({ reader, keys }) => new RowValues(reader, context, keys));
    this.levels = parts.map(() => new KeyTable(context.memory));
    this.current = new Int32Array(parts.length);
    const combined = computedReader(context, () => (_, row, out) => this.combine(row, 0, out));
    this.reader = withoutColumn((leaf, collect) => {
      const steps = [...this.columns.map((column) => column.forLeaf(leaf)), combined.forLeaf(leaf, collect)];
      return (block) => steps.forEach((step) => step(block));
    });
  }

  get limit(): number {
    return this.levels[this.levels.length - 1].size;
  }

  forLeaf(): Identify {
    return idsAsValues;
  }

  tupleOf(id: number): Tuple {
    const tuple = new Int32Array(this.levels.length);
    for (let level = tuple.length - 1, node = id; level >= 0; level--) {
      tuple[level] = this.levels[level].valueAt(node);
      node = this.levels[level].tagAt(node);
    }
    return tuple;
  }

  private combine(row: number, level: number, out: ValueSink): void {
    const { current } = this;
    if (level === current.length) return this.emit(out);
    const { starts, values } = this.columns[level];
    if (starts[row] === starts[row + 1] && this.parts[level].keepsMissing) {
      current[level] = NONE;
      this.combine(row, level + 1, out);
    }
    for (let at = starts[row]; at < starts[row + 1]; at++) {
      if (at > starts[row] && values[at] === values[at - 1]) continue;
      if ((++this.combinations & CHECKPOINT_MASK) === 0) this.context.shard.checkpoint();
      current[level] = values[at];
      this.combine(row, level + 1, out);
    }
  }

  private emit(out: ValueSink): void {
    const { current, levels } = this;
    if (this.admits?.(current) === false) return;
    let node = 0;
    for (let level = 0; level < levels.length; level++) node = levels[level].idOf(current[level], node);
    out.add(node);
  }
}
