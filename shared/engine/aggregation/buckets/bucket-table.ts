import { NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import { KeyTable } from '../keys/key-table.js';
import type { Keys } from '../keys/keys.js';
import type { MemoryBudget } from '../memory-budget.js';

/** Numbers an aggregation's buckets: one for each key that is met under each parent bucket. */
export interface BucketTable {
  /** Above every bucket so far. */
  readonly limit: number;
  bucketOf(parent: number, id: number): number;
  /** Replaces the id of each key by its bucket. */
  assign(parents: Int32Array, ids: Int32Array, count: number): void;
  /** As `bucketOf`, but it may give `NONE` rather than make a bucket. */
  find(parent: number, id: number): number;
  idOf(bucket: number): number;
  /** For use once collecting is over. Some of the buckets may be empty. */
  forEachUnder(parent: number, visit: (bucket: number) => void): void;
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

  forEachUnder(parent: number, visit: (bucket: number) => void): void {
    const limit = parent === NONE ? 0 : this.limit;
    for (let bucket = 0; bucket < limit; bucket++) visit(bucket);
  }
}

export class ManyParentsTable implements BucketTable {
  /** Each id, tagged with the parent. */
  private readonly pairs: KeyTable;
  /** By id: the parent that it was last met under, and its bucket there. Parents often come in runs. */
  private readonly lastParents: BucketSlots<Int32Array>;
  private readonly lastBuckets: BucketSlots<Int32Array>;
  /** A linked list for each parent. */
  private readonly firstChildren: BucketSlots<Int32Array>;
  private readonly siblings: BucketSlots<Int32Array>;
  private linked = 0;

  constructor(
    private readonly keys: Keys,
    memory: MemoryBudget,
  ) {
    this.pairs = new KeyTable(memory);
    this.lastParents = new BucketSlots(Int32Array, memory, NONE);
    this.lastBuckets = new BucketSlots(Int32Array, memory);
    this.firstChildren = new BucketSlots(Int32Array, memory, NONE);
    this.siblings = new BucketSlots(Int32Array, memory);
  }

  get limit(): number {
    return this.pairs.size;
  }

  bucketOf(parent: number, id: number): number {
    return this.pairs.idOf(id, parent);
  }

  assign(parents: Int32Array, ids: Int32Array, count: number): void {
    const lastParents = this.lastParents.covering(this.keys.limit);
    const lastBuckets = this.lastBuckets.covering(this.keys.limit);
    for (let i = 0; i < count; i++) {
      const id = ids[i];
      if (lastParents[id] !== parents[i]) {
        lastParents[id] = parents[i];
        lastBuckets[id] = this.pairs.idOf(id, parents[i]);
      }
      ids[i] = lastBuckets[id];
    }
  }

  find(parent: number, id: number): number {
    return this.pairs.find(id, parent);
  }

  idOf(bucket: number): number {
    return this.pairs.valueAt(bucket) | 0;
  }

  forEachUnder(parent: number, visit: (bucket: number) => void): void {
    for (; this.linked < this.limit; this.linked++) this.link(this.linked);
    for (let bucket = this.firstChildren.get(parent); bucket !== NONE; bucket = this.siblings.get(bucket))
      visit(bucket);
  }

  private link(bucket: number): void {
    const parent = this.pairs.tagAt(bucket);
    this.siblings.set(bucket, this.firstChildren.get(parent));
    this.firstChildren.set(parent, bucket);
  }
}
