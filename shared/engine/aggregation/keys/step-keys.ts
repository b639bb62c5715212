import { NONE } from '../aggregation.js';
import type { MemoryBudget } from '../memory-budget.js';
import { KeyTable } from './key-table.js';
import type { Identify, RangeKeys } from './keys.js';

/** How many whole intervals a value lies above `offset`. */
export function stepOf(value: number, interval: number, offset: number): number {
  return Math.floor((value - offset) / interval);
}

/** Ranges of equal width. A key is the number of a step. */
export class StepKeys implements RangeKeys {
  private readonly table: KeyTable;

  constructor(
    private readonly interval: number,
    private readonly offset: number,
    memory: MemoryBudget,
  ) {
    this.table = new KeyTable(memory);
  }

  get limit(): number {
    return this.table.size;
  }

  forLeaf(): Identify {
    return ({ count, values, at }, ids) => {
      const { table, interval, offset } = this;
      for (let i = 0; i < count; i++) ids[i] = table.idOf(stepOf(values[at[i]], interval, offset), 0);
    };
  }

  idOfRange(min: number, max: number): number {
    const step = stepOf(min, this.interval, this.offset);
    return step === stepOf(max, this.interval, this.offset) ? this.table.idOf(step, 0) : NONE;
  }

  keyOf(id: number): number {
    return this.table.valueAt(id);
  }
}
