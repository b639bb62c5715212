import type { Json, JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { invalidOption } from './errors.js';

export function readAtLeast(options: ObjectReader, key: string, min: number): number | undefined {
  const value = options.integer(key);
  if (value === undefined || value >= min) return value;
  throw options.error(`[${key}] must be greater than ${min === 0 ? 'or equal to 0' : min - 1}. Found [${value}]`);
}

/** For an aggregation whose whole body is something else's to read, such as a query. */
export function takeAll(options: ObjectReader): JsonObject {
  return Object.fromEntries(options.remainingKeys().map((key) => [key, options.value(key) ?? null]));
}

/** Reads an object within the options, and refuses what `read` leaves of it. */
export function readNested<Value>(key: string, body: Json | undefined, read: (options: ObjectReader) => Value): Value {
  const options = new ObjectReader(key, body, invalidOption);
  const value = read(options);
  options.finish();
  return value;
}

const NUMBERS_MAX = 1000;

/** A list that has at least one number, if its key is there at all. */
export function readNumbers(options: ObjectReader, key: string): number[] | undefined {
  const isGiven = options.remainingKeys().includes(key);
  const numbers = options
    .list(key)
    .map((item) => readNested(options.name, { [key]: item }, (one) => one.number(key) ?? one.missing(key)));
  if (isGiven && numbers.length === 0) throw options.error(`[${key}] must not be empty`);
  if (numbers.length > NUMBERS_MAX) throw options.error(`[${key}] may have at most [${NUMBERS_MAX}] numbers`);
  return isGiven ? numbers : undefined;
}
