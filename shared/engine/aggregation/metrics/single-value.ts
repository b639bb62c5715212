import type { Metric } from '../aggregation.js';
import { Double, type Result } from '../result.js';
import type { Formatter } from '../values/value-schema.js';

/** NaN stands for no value. */
export function showValue(value: number, format: Formatter | undefined): Result {
  if (Number.isNaN(value)) return { value: null };
  return { value: new Double(value), value_as_string: Number.isFinite(value) ? format?.(value) : undefined };
}

/** The `metric` of an aggregation that gives one number. */
export function soleMetric<Partial>(read: Metric<Partial>['read']): (name?: string) => Metric<Partial> | undefined {
  return (name) => (name === undefined || name === 'value' ? { read } : undefined);
}
