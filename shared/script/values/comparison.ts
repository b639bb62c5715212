import { meter } from '../meter.js';
import { asDouble, asInt, cannotCast, typeNameOf } from './casts.js';
import { Dictionary } from './dictionary.js';
import { DOUBLE, exactly, FLOAT, isNumber, type JavaNumber, Native, rankOf, type Value } from './value.js';

/** Negative, zero or positive once both are promoted; NaN if either is. */
export function compareNumbers(a: JavaNumber, b: JavaNumber): number {
  const rank = Math.max(rankOf(a), rankOf(b));
  const x = promoted(a, rank);
  const y = promoted(b, rank);
  if (x < y) return -1;
  if (x > y) return 1;
  return x === y ? 0 : NaN;
}

function promoted(number: JavaNumber, rank: number): number | bigint {
  if (rank === DOUBLE) return asDouble(number);
  return rank === FLOAT ? Math.fround(asDouble(number)) : exactly(number);
}

/** The operator `==`, which promotes numbers. */
export function looselyEquals(a: Value, b: Value): boolean {
  return isNumber(a) && isNumber(b) ? compareNumbers(a, b) === 0 : equals(a, b);
}

/** The method `equals`, for which the int 1 is not the long 1. */
export function equals(a: Value, b: Value): boolean {
  meter.step(typeof a === 'string' ? 1 + (a.length >>> 4) : 1);
  if (a === b) return true;
  if (typeof a !== 'object' || typeof b !== 'object' || a === null || b === null) return false;
  if (isNumber(a)) return isNumber(b) && a.constructor === b.constructor && Object.is(exactly(a), exactly(b));
  if (a instanceof Native) return a.equals?.(b) ?? false;
  return meter.nested((other) => haveEqualContents(a, other), b);
}

function haveEqualContents(a: Value[] | Dictionary, b: Value): boolean {
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => equals(item, b[i]));
  if (!(b instanceof Dictionary) || a.size !== b.size) return false;
  return a.entries().every(([key, value]) => b.has(key) && equals(value, b.get(key)));
}

/** The natural order, as `compareTo` gives it. */
export function compare(a: Value, b: Value): number {
  meter.step(1);
  if (isNumber(a) && isNumber(b)) {
    const order = compareNumbers(a, b);
    return Number.isNaN(order) ? Number(Number.isNaN(asDouble(a))) - Number(Number.isNaN(asDouble(b))) : order;
  }
  if (typeof a === 'string' && typeof b === 'string') return compareStrings(a, b);
  if (typeof a === 'boolean' && typeof b === 'boolean') return Number(a) - Number(b);
  const compareTo = a instanceof Native ? a.type.method('compareTo', 1) : undefined;
  if (compareTo === undefined) throw cannotCast(a === null ? a : b, `Comparable to ${typeNameOf(a)}`);
  return asInt(compareTo(a, b) ?? null);
}

function compareStrings(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  meter.step(shared >>> 2);
  for (let i = 0; i < shared; i++) if (a[i] !== b[i]) return a.charCodeAt(i) - b.charCodeAt(i);
  return a.length - b.length;
}
