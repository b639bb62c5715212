import { WINDOW_DOCS, WINDOW_SHIFT } from '../../kernels/window.js';
import { NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { MemoryBudget } from '../memory-budget.js';
import type { ValueRows } from '../values/value-reader.js';

export type KeyFilter = (id: number) => boolean;

const UNDECIDED = 0;
const ACCEPTED = 1;
const REJECTED = 2;

/** Asks a filter once for each key. */
export function remembering(filter: KeyFilter, memory: MemoryBudget): KeyFilter {
  const verdicts = new BucketSlots(Int32Array, memory, UNDECIDED);
  return (id) => {
    if (verdicts.get(id) === UNDECIDED) verdicts.set(id, filter(id) ? ACCEPTED : REJECTED);
    return verdicts.get(id) === ACCEPTED;
  };
}

/** Drops the rows whose key is not wanted, and those that would put a document in the same bucket again. */
export class RowSieve {
  /** Of the rows that were last kept. */
  readonly docs: Uint16Array;
  readonly parents: Int32Array;
  // A document's values may run on from one call to the next.
  private lastDoc = NONE;
  private lastParent = NONE;
  private lastId = NONE;

  constructor(
    private readonly accepts: KeyFilter | undefined,
    memory: MemoryBudget,
  ) {
    this.docs = memory.allocate(Uint16Array, WINDOW_DOCS);
    this.parents = memory.allocate(Int32Array, WINDOW_DOCS);
  }

  /** Closes up `ids` in place, and returns how many rows are left. `base` is the leaf's. */
  sift(base: number, { window, count, docs, buckets }: ValueRows, ids: Int32Array): number {
    const firstDoc = base + (window << WINDOW_SHIFT);
    let kept = 0;
    for (let i = 0; i < count; i++) {
      const id = ids[i];
      const doc = firstDoc + docs[i];
      if (doc === this.lastDoc && id === this.lastId && buckets[i] === this.lastParent) continue;
      this.lastDoc = doc;
      this.lastParent = buckets[i];
      this.lastId = id;
      if (this.accepts !== undefined && !this.accepts(id)) continue;
      this.docs[kept] = docs[i];
      this.parents[kept] = buckets[i];
      ids[kept++] = id;
    }
    return kept;
  }
}
