import type { JsonObject } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';

export function readAtLeast(options: ObjectReader, key: string, min: number): number | undefined {
  const value = options.integer(key);
  if (value === undefined || value >= min) return value;
  throw options.error(`[${key}] must be greater than ${min === 0 ? 'or equal to 0' : min - 1}. Found [${value}]`);
}

/** For an aggregation whose whole body is something else's to read, such as a query. */
export function takeAll(options: ObjectReader): JsonObject {
  return Object.fromEntries(options.remainingKeys().map((key) => [key, options.value(key) ?? null]));
}
