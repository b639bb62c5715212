import type { ObjectReader } from '#shared/json/object-reader.js';

export function readAtLeast(options: ObjectReader, key: string, min: number): number | undefined {
  const value = options.integer(key);
  if (value === undefined || value >= min) return value;
  throw options.error(`[${key}] must be greater than ${min === 0 ? 'or equal to 0' : min - 1}. Found [${value}]`);
}
