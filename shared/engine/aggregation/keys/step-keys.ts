import type { Leaf } from '../../segment/leaf.js';
import { type CollectContext, NONE } from '../aggregation.js';
import type { NumberSource } from '../values/value-source.js';
import { KeyTable } from './key-table.js';
import { type Identify, isSmallRange, type RangeKeys } from './keys.js';

/** Ranges of equal width, one of which starts at `offset`. That is step 0. */
export interface Steps {
  readonly interval: number;
  readonly offset: number;
}

export function stepOf(value: number, { interval, offset }: Steps): number {
  return Math.floor((value - offset) / interval);
}

/** A key is the number of a step. */
export function stepKeys(steps: Steps, { reader }: NumberSource, { shard, memory }: CollectContext): RangeKeys {
  const { min, max } = reader.boundsIn(shard.leaves);
  const [first, last] = [stepOf(min, steps), stepOf(max, steps)];
  return isSmallRange(first, last) ? fewSteps(steps, first, last) : manySteps(steps, new KeyTable(memory));
}

function fewSteps(steps: Steps, first: number, last: number): RangeKeys {
  const { interval, offset } = steps;
  return {
    limit: last - first + 1,
    forLeaf({ segment }: Leaf): Identify {
      const { kernels } = segment.workspace;
      return ({ count, values, at }, ids) =>
        kernels.idsByStep(values.byteOffset, at.byteOffset, count, interval, offset, first, ids.byteOffset);
    },
    idOfRange: (min, max) => (stepOf(min, steps) === stepOf(max, steps) ? stepOf(min, steps) - first : NONE),
    keyOf: (id) => first + id,
  };
}

function manySteps(steps: Steps, table: KeyTable): RangeKeys {
  const identify: Identify = ({ count, values, at }, ids) => {
    for (let i = 0; i < count; i++) ids[i] = table.idOf(stepOf(values[at[i]], steps), 0);
  };
  return {
    get limit() {
      return table.size;
    },
    forLeaf: () => identify,
    keyOf: (id) => table.valueAt(id),
  };
}
