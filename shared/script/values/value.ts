// All that a script can hold. It reaches a value's members only through the tables of its `JavaType`, and never by a
// JavaScript property of its own naming, so no prototype and nothing of the host is in reach.
import type { Json } from '#shared/json/json.js';
import type { Dictionary } from './dictionary.js';
import type { JavaType } from './java-type.js';

/** A plain number is an `int`, and an array a `List`. */
export type Value = null | boolean | string | JavaNumber | Value[] | Dictionary | Lambda | Native;
export type JavaNumber = number | Long | Float | Double | Char;
export type Lambda = (...args: Value[]) => Value;

/** In the order in which Java promotes operands. */
export const INT = 0;
export const LONG = 1;
export const FLOAT = 2;
export const DOUBLE = 3;

export class Long {
  /** A bigint only if it is no safe integer. */
  declare readonly value: number | bigint;
  declare private readonly isLong: true;

  constructor(value: number | bigint) {
    this.value = value;
  }
}

export class Double {
  declare readonly value: number;
  declare private readonly isDouble: true;

  constructor(value: number) {
    this.value = value;
  }
}

export class Float {
  declare private readonly isFloat: true;

  constructor(readonly value: number) {}
}

export class Char {
  declare private readonly isChar: true;

  constructor(readonly value: number) {}
}

/** An object of any other class: a date, a matcher, a document's values. */
export abstract class Native {
  abstract get type(): JavaType;
  /** Set if a loop can go through it. */
  items?(): Value[];
  /** Set if `object[key]` reads it, as does `object.key` where it has no such getter. */
  lookUp?(key: Value): Value;
  /** Set if two can be equal without being the same. */
  equals?(other: Value): boolean;
  /** Set if it is a point in time. */
  epochMs?(): number;
  /** What `toString` gives, if more than the name of its class. */
  text?(): string;
  /** How it stands in a reply or a document, if not as its text. */
  json?(): Json;
}

/** Wraps around, as Java does. */
export function longOf(value: bigint): Long {
  const wrapped = BigInt.asIntN(64, value);
  const rounded = Number(wrapped);
  return new Long(Number.isSafeInteger(rounded) ? rounded : wrapped);
}

/** -1 if it is no number. */
export function rankOf(value: Value): number {
  if (typeof value === 'number') return INT;
  if (value instanceof Double) return DOUBLE;
  if (value instanceof Long) return LONG;
  if (value instanceof Float) return FLOAT;
  return value instanceof Char ? INT : -1;
}

export function isNumber(value: Value): value is JavaNumber {
  return rankOf(value) >= 0;
}

export function exactly(value: JavaNumber): number | bigint {
  return typeof value === 'number' ? value : value.value;
}
