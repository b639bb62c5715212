import type { CollectContext } from '../../aggregation.js';
import type { RangeKeys } from '../../keys/keys.js';
import type { Double } from '../../result.js';
import type { ValueOptions } from '../../values/value-options.js';
import type { ValueKind } from '../../values/value-schema.js';
import type { NumberSource } from '../../values/value-source.js';
import type { Bounds } from './bounds.js';

/** How a histogram cuts its values into buckets. A key is a whole number that grows with the values. */
export interface Axis {
  readonly values: ValueOptions;
  readonly unmappedKind: ValueKind;
  keys(source: NumberSource, context: CollectContext): RangeKeys;
  limits(source: NumberSource): AxisLimits;
  keyOf(value: number): number;
  /** Any value that has the key. */
  valueIn(key: number): number;
  next(key: number): number;
  /** As the reply shows a key. */
  show(key: number): number | Double;
}

export interface AxisLimits {
  /** The keys that empty buckets reach to. */
  readonly extended: Bounds;
  /** As values. */
  readonly hard: Bounds;
  /** Set if there are hard bounds. */
  readonly admits: ((key: number) => boolean) | undefined;
}
