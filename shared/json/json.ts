import { LosslessNumber } from 'lossless-json';

/** A number that keeps its spelling: `10.0`, or a long that a double would round. */
export { LosslessNumber as ExactNumber };

export type JsonScalar = string | number | boolean | LosslessNumber;
export type Json = JsonScalar | null | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json | undefined;
}

export function isExactNumber(value: unknown): value is LosslessNumber {
  return value instanceof LosslessNumber;
}

export function isObject(value: Json | undefined): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !isExactNumber(value);
}

export function isScalar(value: Json | undefined): value is JsonScalar {
  return value !== undefined && (typeof value !== 'object' || isExactNumber(value));
}

/** The DSL takes one value wherever it takes a list. */
export function asList(value: Json | undefined): Json[] {
  if (value === undefined) return [];
  return Array.isArray(value) ? value : [value];
}
