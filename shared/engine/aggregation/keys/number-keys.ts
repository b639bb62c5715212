import { joinLong, type Numeric } from '../../numeric.js';
import type { Leaf } from '../../segment/leaf.js';
import type { CollectContext } from '../aggregation.js';
import type { AggregationMemory } from '../memory.js';
import type { NumberSource } from '../values/value-source.js';
import { KeyTable } from './key-table.js';
import { type Identify, isSmallRange, type TermKeys } from './keys.js';

/** A key for each distinct number of a field. */
export function numberKeys({ reader, schema }: NumberSource, { shard, memory }: CollectContext): TermKeys {
  if (schema.kind === 'real' || schema.hasFractions) return new HashedNumberKeys(false, memory);
  const { min, max } = reader.boundsIn(shard.leaves);
  return isSmallRange(min, max) ? new SmallRangeKeys(min, max - min + 1) : new HashedNumberKeys(true, memory);
}

/** Whole numbers that lie close together, such as status codes. The id is the distance from the least. */
class SmallRangeKeys implements TermKeys {
  constructor(
    private readonly min: number,
    readonly limit: number,
  ) {}

  forLeaf({ segment }: Leaf): Identify {
    const { kernels } = segment.workspace;
    return ({ count, values, at }, ids) =>
      kernels.idsByDistance(values.byteOffset, at.byteOffset, count, this.min, ids.byteOffset);
  }

  originIn(): number {
    return this.min;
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
    memory: AggregationMemory,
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
