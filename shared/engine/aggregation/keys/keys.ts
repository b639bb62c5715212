import type { Numeric } from '../../numeric.js';
import type { Leaf } from '../../segment/leaf.js';
import type { ValueRows } from '../values/value-reader.js';

/** Writes the id of each row's key. `ids` lies in the workspace. */
export type Identify = (rows: ValueRows, ids: Int32Array) => void;

/** For a reader whose values are ids already. */
export const idsAsValues: Identify = ({ count, values, at }, ids) => {
  for (let i = 0; i < count; i++) ids[i] = values[at[i]];
};

/** Gives each key that an aggregation groups by a small id, the same in all the segments of a shard. */
export interface Keys {
  /** Above every id so far. */
  readonly limit: number;
  forLeaf(leaf: Leaf): Identify;
  /** Set if each id is just its value less this. */
  originIn?(leaf: Leaf): number | undefined;
  /** The id that all values from `min` to `max` share, or `NONE`. */
  idOfRange?(min: number, max: number): number;
  /** Set if each key stands for a period. Gives the id of the one that holds a time, and where that ends. */
  periodOf?(timeMs: number): { id: number; endMs: number };
}

/** Keys that are a field's values themselves. */
export interface TermKeys extends Keys {
  termOf(id: number): Buffer | Numeric;
  /** In the order of the terms. */
  compare(id: number, otherId: number): number;
}

/** Keys that stand for ranges of values, each known by a number that grows with them. */
export interface RangeKeys extends Keys {
  keyOf(id: number): number;
}

const SMALL_RANGE_MAX = 4096;

/** Whether an id for every whole number from `min` to `max` costs less than hashing those that occur. */
export function isSmallRange(min: number, max: number): boolean {
  return Number.isSafeInteger(min) && Number.isSafeInteger(max) && max - min < SMALL_RANGE_MAX;
}
