import { NONE } from '../aggregation.js';
import type { AggregationMemory } from '../memory.js';

const FIRST_CAPACITY = 8;
/** At most one slot in this many is taken, so most keys are found by the first probe. */
const SLOTS_PER_KEY = 2;
const GROWTH = 4;

const asDouble = new Float64Array(1);
const asWords = new Int32Array(asDouble.buffer);

/** Numbers pairs of a double and a 32-bit tag from 0, in the order that they are first seen. */
export class KeyTable {
  size = 0;
  private values = new Float64Array(FIRST_CAPACITY);
  private tags = new Int32Array(FIRST_CAPACITY);
  /** Open addressing. A slot holds an id plus one, or 0 if it is free. */
  private slots = new Int32Array(FIRST_CAPACITY * SLOTS_PER_KEY);

  constructor(private readonly memory: AggregationMemory) {}

  idOf(value: number, tag: number): number {
    const slot = this.slotOf(value, tag);
    const id = this.slots[slot] - 1;
    return id === NONE ? this.add(slot, value, tag) : id;
  }

  /** As `idOf`, but `NONE` for a pair that has not been seen. */
  find(value: number, tag: number): number {
    return this.slots[this.slotOf(value, tag)] - 1;
  }

  valueAt(id: number): number {
    return this.values[id];
  }

  tagAt(id: number): number {
    return this.tags[id];
  }

  private slotOf(value: number, tag: number): number {
    const { slots, values, tags } = this;
    const mask = slots.length - 1;
    for (let slot = hash(value, tag) >>> Math.clz32(mask); ; slot = (slot + 1) & mask) {
      const id = slots[slot] - 1;
      if (id === NONE || (values[id] === value && tags[id] === tag)) return slot;
    }
  }

  private add(slot: number, value: number, tag: number): number {
    const id = this.size++;
    this.values[id] = value;
    this.tags[id] = tag;
    this.slots[slot] = id + 1;
    if (this.size === this.values.length) this.grow();
    return id;
  }

  private grow(): void {
    const { values, tags, size, memory } = this;
    this.values = memory.allocate(Float64Array, size * GROWTH);
    this.tags = memory.allocate(Int32Array, size * GROWTH);
    this.slots = memory.allocate(Int32Array, size * GROWTH * SLOTS_PER_KEY);
    this.values.set(values);
    this.tags.set(tags);
    for (let id = 0; id < size; id++) this.slots[this.slotOf(values[id], tags[id])] = id + 1;
  }
}

/** Its high bits are the well-mixed ones. */
function hash(value: number, tag: number): number {
  // Adding 0 turns -0 into the 0 that it equals.
  asDouble[0] = value + 0;
  const mixed = asWords[1] ^ Math.imul(asWords[0] ^ tag, 0x85ebca6b);
  return Math.imul(mixed ^ (mixed >>> 15), 0x9e3779b1);
}
