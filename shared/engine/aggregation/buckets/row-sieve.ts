import { WINDOW_SHIFT } from '../../kernels/window.js';
import { type DocBlock, NONE } from '../aggregation.js';
import { BucketSlots } from '../bucket-slots.js';
import type { AggregationMemory } from '../memory.js';
import type { Scratch } from '../scratch.js';

export type KeyFilter = (id: number) => boolean;

const UNDECIDED = 0;
const ACCEPTED = 1;
const REJECTED = 2;

/** Asks a filter once for each key. */
export function remembering(filter: KeyFilter, memory: AggregationMemory): KeyFilter {
  const verdicts = new BucketSlots(Int32Array, memory, UNDECIDED);
  return (id) => {
    if (verdicts.get(id) === UNDECIDED) verdicts.set(id, filter(id) ? ACCEPTED : REJECTED);
    return verdicts.get(id) === ACCEPTED;
  };
}

/** Drops the rows whose key is not wanted, and those that would put a document in the same bucket again. */
export class RowSieve {
  // A document's values may run on from one call to the next.
  private lastDoc = NONE;
  private lastParent = NONE;
  private lastId = NONE;

  constructor(
    private readonly accepts: KeyFilter | undefined,
    private readonly scratch: Scratch,
  ) {}

  /** The rows that are left. The scratch's `ids` close up with them. `base` is the leaf's. */
  sift(base: number, { window, count, docs, buckets, bucketLimit, soleBucket }: DocBlock): DocBlock {
    const { ids, keptDocs, keptParents } = this.scratch;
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
      keptDocs[kept] = docs[i];
      keptParents[kept] = buckets[i];
      ids[kept++] = id;
    }
    return { window, count: kept, docs: keptDocs, buckets: keptParents, bucketLimit, soleBucket };
  }
}
