import type { ArrayType, AggregationMemory } from './memory.js';

const FIRST_LENGTH = 16;

/** A number for each bucket or key, however many there turn out to be. */
export class BucketSlots<Items extends Float64Array | Int32Array> {
  private slots: Items;

  constructor(
    private readonly type: ArrayType<Items>,
    private readonly memory: AggregationMemory,
    private readonly initial = 0,
  ) {
    this.slots = this.allocate(FIRST_LENGTH);
  }

  /** The slots, grown to hold all below `limit`. An array that an earlier call gave may be stale from then on. */
  covering(limit: number): Items {
    if (limit > this.slots.length) {
      const grown = this.allocate(Math.max(limit, 4 * this.slots.length));
      grown.set(this.slots);
      this.slots = grown;
    }
    return this.slots;
  }

  get(bucket: number): number {
    return bucket >= 0 && bucket < this.slots.length ? this.slots[bucket] : this.initial;
  }

  set(bucket: number, value: number): void {
    this.covering(bucket + 1)[bucket] = value;
  }

  private allocate(length: number): Items {
    const slots = this.memory.allocate(this.type, length);
    if (this.initial !== 0) slots.fill(this.initial);
    return slots;
  }
}
