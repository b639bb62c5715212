import { type DocBlock, NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import { KeyTable } from '../keys/key-table.js';
import type { Keys } from '../keys/keys.js';
import type { AggregationMemory } from '../memory.js';

/** Numbers an aggregation's buckets: one for each key that is met under each parent bucket. */
export interface BucketTable {
  /** Above every bucket so far. */
  readonly limit: number;
  bucketOf(parent: number, id: number): number;
  /** Replaces the id of each row's key by its bucket. The block's buckets are the parents. */
  assign(block: DocBlock, ids: Int32Array): void;
  /** As `bucketOf`, but it may give `NONE` rather than make a bucket. */
  find(parent: number, id: number): number;
  idOf(bucket: number): number;
  /** The buckets that a parent's documents fell in, in no order. For use once collecting is over. */
  under(parent: number, counts: Int32Array): number[];
}

/** With one parent, a key's id is its bucket. */
export class OneParentTable implements BucketTable {
  constructor(private readonly keys: Keys) {}

  get limit(): number {
    return this.keys.limit;
  }

  bucketOf(_parent: number, id: number): number {
    return id;
  }

  assign(): void {}

  find(parent: number, id: number): number {
    return parent === NONE ? NONE : id;
  }

  idOf(bucket: number): number {
    return bucket;
  }

  under(parent: number, counts: Int32Array): number[] {
    const limit = parent === NONE ? 0 : this.limit;
    const buckets: number[] = [];
    for (let bucket = 0; bucket < limit; bucket++) {
      if (counts[bucket] > 0) buckets.push(bucket);
    }
    return buckets;
  }
}

export class ManyParentsTable implements BucketTable {
  /** Each id, tagged with the parent. */
  private readonly pairs: KeyTable;
  /** Two slots for each id: the parent that it was last met under, and its bucket there. Parents often come in runs. */
  private readonly recent: BucketSlots<Int32Array>;
  /** A linked list for each parent. */
  private readonly firstChildren: BucketSlots<Int32Array>;
  private readonly siblings: BucketSlots<Int32Array>;
  private linked = 0;

  constructor(
    private readonly keys: Keys,
    private readonly memory: AggregationMemory,
  ) {
    this.pairs = new KeyTable(memory);
    this.recent = new BucketSlots(Int32Array, memory, NONE);
    this.firstChildren = new BucketSlots(Int32Array, memory, NONE);
    this.siblings = new BucketSlots(Int32Array, memory);
  }

  get limit(): number {
    return this.pairs.size;
  }

  bucketOf(parent: number, id: number): number {
    return this.pairs.idOf(id, parent);
  }

  assign({ count, buckets: parents, soleBucket }: DocBlock, ids: Int32Array): void {
    const { memory } = this;
    const recent = this.recent.covering(2 * this.keys.limit);
    const isRun = soleBucket !== NONE && memory.isInArena(recent);
    for (let row = 0; row < count;) {
      const entry = 2 * ids[row];
      if (recent[entry] !== parents[row]) {
        recent[entry] = parents[row];
        recent[entry + 1] = this.pairs.idOf(ids[row], parents[row]);
      }
      ids[row++] = recent[entry + 1];
      if (isRun)
        row = memory.workspace.kernels.recallBuckets(ids.byteOffset, row, count, soleBucket, recent.byteOffset);
    }
  }

  find(parent: number, id: number): number {
    return this.pairs.find(id, parent);
  }

  idOf(bucket: number): number {
    return this.pairs.valueAt(bucket) | 0;
  }

  under(parent: number): number[] {
    for (; this.linked < this.limit; this.linked++) this.link(this.linked);
    const buckets: number[] = [];
    for (let bucket = this.firstChildren.get(parent); bucket !== NONE; bucket = this.siblings.get(bucket)) {
      buckets.push(bucket);
    }
    return buckets;
  }

  private link(bucket: number): void {
    const parent = this.pairs.tagAt(bucket);
    this.siblings.set(bucket, this.firstChildren.get(parent));
    this.firstChildren.set(parent, bucket);
  }
}
