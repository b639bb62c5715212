import { WINDOW_DOCS } from '../../kernels/window.js';
import type { Column } from '../../segment/columns/column.js';
import type { Leaf } from '../../segment/leaf.js';
import { type BlockCollector, type CollectContext, type DocBlock, NONE, type ShardContext } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { AggregationGroup, GroupCollector, GroupPartial } from '../group.js';
import type { Keys } from '../keys/keys.js';
import type { AggregationMemory } from '../memory.js';
import type { ValueReader } from '../values/value-reader.js';
import { type BucketTable, ManyParentsTable, OneParentTable } from './bucket-table.js';
import { type KeyFilter, remembering, RowSieve } from './row-sieve.js';

/** A window with more keys is faster to decode. */
const RUNS_MAX = 16;
const BUCKETS_PER_CHECKPOINT = 1024;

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
  private readonly shard: ShardContext;
  private readonly memory: AggregationMemory;
  private readonly counts: BucketSlots<Int32Array>;
  private readonly ids: Int32Array;
  private readonly sieve: RowSieve;
  private sentCount = 0;

  constructor(
    private readonly grouping: Grouping,
    context: CollectContext,
  ) {
    const { shard, memory, scratch, hasOneParent } = context;
    const { keys, accepts, children } = grouping;
    this.table = hasOneParent ? new OneParentTable(keys) : new ManyParentsTable(keys, memory);
    this.children = children.collector({ ...context, scratch: scratch.below(), hasOneParent: false });
    this.accepts = accepts && remembering(accepts, memory);
    this.shard = shard;
    this.memory = memory;
    this.counts = new BucketSlots(Int32Array, memory);
    this.ids = scratch.ids;
    this.sieve = new RowSieve(this.accepts, scratch);
  }

  forLeaf(leaf: Leaf): BlockCollector {
    const { reader, keys } = this.grouping;
    const column = reader.columnIn(leaf);
    const identify = keys.forLeaf(leaf);
    const children = this.children.forLeaf(leaf);
    const collectValues = reader.forLeaf(leaf, (rows) => {
      // Several values to a document multiply the rows at each level, so one window can be a long job.
      if (rows.isSpread) this.shard.checkpoint();
      identify(rows, this.ids);
      const keepsAll = !rows.isSpread && this.accepts === undefined;
      this.collect(keepsAll ? rows : this.sieve.sift(leaf.base, rows), children);
    });
    const origin = this.accepts === undefined ? keys.originIn?.(leaf) : undefined;
    return (block) => {
      const { window, docs, count } = block;
      if (origin !== undefined && column?.distancesIn(window, docs.byteOffset, count, origin, this.ids.byteOffset)) {
        return this.collect(block, children);
      }
      const id = column === undefined ? NONE : this.soleIdIn(column, window);
      if (id !== NONE) return this.collectUnderKey(block, id, children);
      const collected = column?.ascendsIn(window) ? this.collectRuns(column, block, children) : 0;
      if (collected < count) collectValues(rowsOf(block, collected, count));
    };
  }

  docCount(bucket: number): number {
    return this.counts.get(bucket);
  }

  /** The buckets that a parent's documents fell in, in no order. */
  under(parent: number): number[] {
    return this.table.under(parent, this.counts.covering(this.table.limit));
  }

  docCountOfAll(buckets: readonly number[]): number {
    const counts = this.counts.covering(this.table.limit);
    let total = 0;
    for (const bucket of buckets) total += counts[bucket];
    return total;
  }

  /** Drops, without comparing any two, most of the buckets that are not among the `wanted` fullest. */
  fullest(buckets: readonly number[], wanted: number): readonly number[] {
    if (buckets.length <= 2 * wanted) return buckets;
    const counts = this.counts.covering(this.table.limit);
    const byLeadingZeros = new Array<number>(33).fill(0);
    for (const bucket of buckets) byLeadingZeros[Math.clz32(counts[bucket])]++;
    let zerosMax = 0;
    for (let kept = 0; kept < wanted;) kept += byLeadingZeros[++zerosMax];
    return buckets.filter((bucket) => Math.clz32(counts[bucket]) <= zerosMax);
  }

  /** For a bucket that is sent to the coordinator. */
  childPartials(bucket: number): GroupPartial {
    if (++this.sentCount % BUCKETS_PER_CHECKPOINT === 0) this.shard.checkpoint();
    this.memory.reserveBucket(this.children.members.length);
    return this.children.partial(bucket);
  }

  /** A window's bounds may tell its documents' key, and then it need not be decoded. */
  private soleIdIn(column: Column, window: number): number {
    if (!column.hasOneEachIn(window)) return NONE;
    return this.grouping.keys.idOfRange?.(column.minIn(window), column.maxIn(window)) ?? NONE;
  }

  /** Where times ascend, as those of a log do, a search finds where each period ends. Returns the rows that it has done. */
  private collectRuns(column: Column, block: DocBlock, children: BlockCollector): number {
    const { keys } = this.grouping;
    const { window, count, docs } = block;
    let start = 0;
    for (let runs = 0; runs < RUNS_MAX && start < count; runs++) {
      const period = keys.periodOf?.(column.onlyValueOf(window * WINDOW_DOCS + docs[start]));
      if (period === undefined) break;
      const end = firstRowAfter(block, start, column.firstAtLeast(window, period.endMs));
      // To cut the block costs more than to count it.
      if (this.isCountedOnly(block)) this.count(block.soleBucket, period.id, end - start);
      else this.collectUnderKey(rowsOf(block, start, end), period.id, children);
      start = end;
    }
    return start;
  }

  private isCountedOnly({ soleBucket }: DocBlock): boolean {
    return soleBucket !== NONE && this.children.members.length === 0 && this.accepts === undefined;
  }

  /** Returns the bucket. */
  private count(parent: number, id: number, docCount: number): number {
    const bucket = this.table.bucketOf(parent, id);
    this.counts.covering(this.table.limit)[bucket] += docCount;
    return bucket;
  }

  private collectUnderKey(block: DocBlock, id: number, children: BlockCollector): void {
    if (this.accepts?.(id) === false) return;
    const { ids: buckets, table } = this;
    const { kernels } = this.memory.workspace;
    const { window, count, docs } = block;
    if (block.soleBucket === NONE) {
      kernels.fillIds(buckets.byteOffset, count, id);
      return this.collect(block, children);
    }
    const soleBucket = this.count(block.soleBucket, id, count);
    kernels.fillIds(buckets.byteOffset, count, soleBucket);
    children({ window, count, docs, buckets, bucketLimit: table.limit, soleBucket });
  }

  /** Takes the key of each row from `ids`. */
  private collect(block: DocBlock, children: BlockCollector): void {
    const { ids: buckets, table, memory } = this;
    const { window, count, docs } = block;
    if (count === 0) return;
    table.assign(block, buckets);
    const counts = this.counts.covering(table.limit);
    if (memory.isInArena(counts))
      memory.workspace.kernels.countBuckets(
        buckets.byteOffset,
        count,
        counts.byteOffset,
        table.limit,
        memory.workspace.buffer,
      );
    else for (let i = 0; i < count; i++) counts[buckets[i]]++;
    children({ window, count, docs, buckets, bucketLimit: table.limit, soleBucket: NONE });
  }
}

/** The first row after `row` whose document is at least `doc`. */
function firstRowAfter({ count, docs }: DocBlock, row: number, doc: number): number {
  let low = row + 1;
  for (let high = count; low < high;) {
    const middle = (low + high) >>> 1;
    if (docs[middle] < doc) low = middle + 1;
    else high = middle;
  }
  return low;
}

function rowsOf(block: DocBlock, from: number, to: number): DocBlock {
  const { window, count, docs, buckets, bucketLimit, soleBucket } = block;
  if (to - from === count) return block;
  return {
    window,
    count: to - from,
    docs: docs.subarray(from),
    buckets: buckets.subarray(from),
    bucketLimit,
    soleBucket,
  };
}
