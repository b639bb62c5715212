/** A number for each bucket, however many there turn out to be. */
export class BucketSlots {
  private slots = new Float64Array(0);

  constructor(private readonly initial: number) {}

  /** The slots, grown to hold every bucket of a block. */
  covering(buckets: Int32Array, count: number): Float64Array {
    let anyBits = 0;
    for (let i = 0; i < count; i++) anyBits |= buckets[i];
    if (anyBits >= this.slots.length) {
      const grown = new Float64Array(2 * anyBits + 1).fill(this.initial);
      grown.set(this.slots);
      this.slots = grown;
    }
    return this.slots;
  }

  get(bucket: number): number {
    return bucket < this.slots.length ? this.slots[bucket] : this.initial;
  }
}
