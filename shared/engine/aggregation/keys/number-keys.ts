import { joinLong, type Numeric } from '../../numeric.js';
import type { CollectContext } from '../aggregation.js';
import type { MemoryBudget } from '../memory-budget.js';
import type { NumberSource } from '../values/value-source.js';
import { KeyTable } from './key-table.js';
import type { Identify, TermKeys } from './keys.js';

/** Up to here, a slot for every possible value costs less than hashing the values that occur. */
const SMALL_RANGE_MAX = 4096;

/** A key for each distinct number of a field. */
export function numberKeys({ column, missing, schema }: NumberSource, { shard, memory }: CollectContext): TermKeys {
  if (schema.kind === 'real') return new HashedNumberKeys(false, memory);
  let min = Number(missing ?? Infinity);
  let max = Number(missing ?? -Infinity);
  for (const { segment } of shard.leaves) {
    const bounds = column === undefined ? undefined : segment.column(column);
    min = Math.min(min, bounds?.min ?? min);
    max = Math.max(max, bounds?.max ?? max);
  }
  const isSmall = Number.isSafeInteger(min) && Number.isSafeInteger(max) && max - min < SMALL_RANGE_MAX;
  return isSmall ? new SmallRangeKeys(min, max - min + 1) : new HashedNumberKeys(true, memory);
}

/** Whole numbers that lie close together, such as status codes. The id is the distance from the least. */
class SmallRangeKeys implements TermKeys {
  constructor(
    private readonly min: number,
    readonly limit: number,
  ) {}

  forLeaf(): Identify {
    return ({ count, values, at }, ids) => {
      const { min } = this;
      for (let i = 0; i < count; i++) ids[i] = values[at[i]] - min;
    };
  }

  termOf(id: number): Numeric {
    return this.min + id;
  }

  compare(id: number, otherId: number): number {
    return id - otherId;
  }
}

class HashedNumberKeys implements TermKeys {
  /** Each value, tagged with its residual. */
  private readonly table: KeyTable;

  constructor(
    private readonly isWhole: boolean,
    memory: MemoryBudget,
  ) {
    this.table = new KeyTable(memory);
  }

  get limit(): number {
    return this.table.size;
  }

  forLeaf(): Identify {
    return ({ count, values, residuals, at }, ids) => {
      const { table } = this;
      for (let i = 0; i < count; i++) ids[i] = table.idOf(values[at[i]], residuals?.[at[i]] ?? 0);
    };
  }

  termOf(id: number): Numeric {
    const value = this.table.valueAt(id);
    return this.isWhole ? joinLong(value, this.table.tagAt(id)) : value;
  }

  compare(id: number, otherId: number): number {
    const { table } = this;
    return table.valueAt(id) - table.valueAt(otherId) || table.tagAt(id) - table.tagAt(otherId);
  }
}
