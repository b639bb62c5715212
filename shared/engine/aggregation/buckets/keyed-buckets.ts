import { WINDOW_DOCS } from '../../kernels/window.js';
import type { Column } from '../../segment/columns/column.js';
import type { Leaf } from '../../segment/leaf.js';
import { type BlockCollector, type CollectContext, type DocBlock, NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { AggregationGroup, GroupCollector, GroupPartial } from '../group.js';
import type { Keys } from '../keys/keys.js';
import type { MemoryBudget } from '../memory-budget.js';
import type { ValueReader, ValueRows } from '../values/value-reader.js';
import { type BucketTable, ManyParentsTable, OneParentTable } from './bucket-table.js';
import { type KeyFilter, remembering, RowSieve } from './row-sieve.js';

/** Roughly what a bucket of a partial takes, as objects and then as text, for itself and for each child. */
const PARTIAL_BYTES = 128;

export interface Grouping {
  readonly reader: ValueReader;
  readonly keys: Keys;
  readonly accepts: KeyFilter | undefined;
  readonly children: AggregationGroup;
}

/** Sorts documents into buckets by the keys of their values, counts them, and hands them to the sub-aggregations. */
export class KeyedBuckets {
  readonly table: BucketTable;
  readonly children: GroupCollector;
  readonly accepts: KeyFilter | undefined;
  private readonly memory: MemoryBudget;
  private readonly counts: BucketSlots<Int32Array>;
  /** For each row: first the id of its key, then its bucket. */
  private readonly ids: Int32Array;
  private sieve: RowSieve | undefined;

  constructor(
    private readonly grouping: Grouping,
    { shard, memory, hasOneParent }: CollectContext,
  ) {
    const { keys, accepts, children } = grouping;
    this.table = hasOneParent ? new OneParentTable(keys) : new ManyParentsTable(keys, memory);
    this.children = children.collector({ shard, memory, hasOneParent: false });
    this.accepts = accepts && remembering(accepts, memory);
    this.memory = memory;
    this.counts = new BucketSlots(Int32Array, memory);
    this.ids = memory.allocate(Int32Array, WINDOW_DOCS);
  }

  forLeaf(leaf: Leaf): BlockCollector {
    const { reader, keys } = this.grouping;
    const column = reader.columnIn(leaf);
    const identify = keys.forLeaf(leaf);
    const children = this.children.forLeaf(leaf);
    const collectValues = reader.forLeaf(leaf, (rows) => {
      identify(rows, this.ids);
      if (rows.isSpread || this.accepts !== undefined) this.collectSifted(leaf, rows, children);
      else this.collect(rows.window, rows.count, rows.docs, rows.buckets, children);
    });
    return (block) => {
      const id = column === undefined ? NONE : this.soleIdIn(column, block.window);
      if (id === NONE) collectValues(block);
      else if (this.accepts?.(id) ?? true) this.collectUnderKey(block, id, children);
    };
  }

  docCount(bucket: number): number {
    return this.counts.get(bucket);
  }

  /** The buckets that a parent's documents fell in, in no order. */
  under(parent: number): number[] {
    const counts = this.counts.covering(this.table.limit);
    const buckets: number[] = [];
    this.table.forEachUnder(parent, (bucket) => {
      if (counts[bucket] > 0) buckets.push(bucket);
    });
    return buckets;
  }

  /** For a bucket that is sent to the coordinator. */
  childPartials(bucket: number): GroupPartial {
    this.memory.reserve(PARTIAL_BYTES * (1 + this.children.members.length));
    return this.children.partial(bucket);
  }

  /** A window's bounds may tell its documents' key, and then it need not be decoded. */
  private soleIdIn(column: Column, window: number): number {
    if (!column.hasOneEachIn(window)) return NONE;
    return this.grouping.keys.idOfRange?.(column.minIn(window), column.maxIn(window)) ?? NONE;
  }

  private collectUnderKey(block: DocBlock, id: number, children: BlockCollector): void {
    const { ids, table } = this;
    const { window, count, docs } = block;
    if (block.soleBucket === NONE) {
      ids.fill(id, 0, count);
      return this.collect(window, count, docs, block.buckets, children);
    }
    const bucket = table.bucketOf(block.soleBucket, id);
    this.counts.covering(table.limit)[bucket] += count;
    if (this.children.members.length === 0) return;
    children({
      window,
      count,
      docs,
      buckets: ids.fill(bucket, 0, count),
      bucketLimit: table.limit,
      soleBucket: bucket,
    });
  }

  private collectSifted(leaf: Leaf, rows: ValueRows, children: BlockCollector): void {
    const sieve = (this.sieve ??= new RowSieve(this.accepts, this.memory));
    const count = sieve.sift(leaf.base, rows, this.ids);
    if (count > 0) this.collect(rows.window, count, sieve.docs, sieve.parents, children);
  }

  private collect(
    window: number,
    count: number,
    docs: Uint16Array,
    parents: Int32Array,
    children: BlockCollector,
  ): void {
    const { ids: buckets, table } = this;
    table.assign(parents, buckets, count);
    const counts = this.counts.covering(table.limit);
    for (let i = 0; i < count; i++) counts[buckets[i]]++;
    children({ window, count, docs, buckets, bucketLimit: table.limit, soleBucket: NONE });
  }
}
