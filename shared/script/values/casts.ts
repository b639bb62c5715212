import { nullPointer, Thrown } from '../errors.js';
import { Dictionary } from './dictionary.js';
import {
  Char,
  Double,
  DOUBLE,
  exactly,
  Float,
  FLOAT,
  INT,
  isNumber,
  type JavaNumber,
  type Lambda,
  Long,
  LONG,
  longOf,
  Native,
  rankOf,
  type Value,
} from './value.js';

const INT_MAX = 2 ** 31 - 1;
const LONG_MAX = 2n ** 63n - 1n;

const NAMES = {
  boolean: ['Boolean', 'boolean', 'Comparable'],
  string: ['String', 'CharSequence', 'Comparable'],
  char: ['Character', 'char', 'Comparable'],
  list: ['ArrayList', 'List', 'LinkedList', 'Collection', 'Iterable'],
  map: ['HashMap', 'Map', 'LinkedHashMap', 'TreeMap'],
  lambda: ['Function', 'BiFunction', 'Predicate', 'Consumer', 'Supplier', 'Comparator'],
  byRank: [
    ['Integer', 'int'],
    ['Long', 'long'],
    ['Float', 'float'],
    ['Double', 'double'],
  ].map((own) => [...own, 'Number', 'Comparable']),
};

/** Its class, then what else it is an instance of. */
export function typeNamesOf(value: Value): readonly string[] {
  if (value === null) return ['null'];
  if (typeof value === 'string') return NAMES.string;
  if (typeof value === 'boolean') return NAMES.boolean;
  if (typeof value === 'function') return NAMES.lambda;
  if (value instanceof Native) return value.type.names;
  if (value instanceof Char) return NAMES.char;
  if (value instanceof Dictionary) return NAMES.map;
  return Array.isArray(value) ? NAMES.list : NAMES.byRank[rankOf(value)];
}

export function typeNameOf(value: Value): string {
  return typeNamesOf(value)[0];
}

export function isInstance(value: Value, type: string): boolean {
  return value !== null && (type === 'def' || type === 'Object' || typeNamesOf(value).includes(type));
}

export function cannotCast(value: Value, type: string): Thrown {
  if (value === null) return nullPointer(`Cannot use null as [${type}].`);
  return new Thrown('ClassCastException', `Cannot cast from [${typeNameOf(value)}] to [${type}].`);
}

export function asBoolean(value: Value): boolean {
  if (typeof value !== 'boolean') throw cannotCast(value, 'boolean');
  return value;
}

export function asString(value: Value): string {
  if (typeof value !== 'string') throw cannotCast(value, 'String');
  return value;
}

export function asInt(value: Value): number {
  if (typeof value === 'number') return value;
  if (value instanceof Char) return value.value;
  throw cannotCast(value, 'int');
}

export function asDouble(value: Value): number {
  if (typeof value === 'number') return value;
  if (value instanceof Double) return value.value;
  if (!isNumber(value)) throw cannotCast(value, 'double');
  return Number(exactly(value));
}

export function asLambda(value: Value): Lambda {
  if (typeof value !== 'function') throw cannotCast(value, 'Function');
  return value;
}

export function asMap(value: Value): Dictionary {
  if (!(value instanceof Dictionary)) throw cannotCast(value, 'Map');
  return value;
}

/** The elements of a list, or of anything else that a loop can go through. */
export function asItems(value: Value): Value[] {
  if (Array.isArray(value)) return value;
  if (value instanceof Native && value.items !== undefined) return value.items();
  throw cannotCast(value, 'Iterable');
}

/** A real number saturates, and a long loses its upper half. */
export function toInt(number: JavaNumber): number {
  const value = exactly(number);
  if (typeof value === 'bigint') return Number(BigInt.asIntN(32, value));
  return (rankOf(number) >= FLOAT ? Math.max(-INT_MAX - 1, Math.min(INT_MAX, value)) : value) | 0;
}

export function toLong(number: JavaNumber): Long {
  if (number instanceof Long) return number;
  const whole = Math.trunc(asDouble(number)) || 0;
  if (Number.isSafeInteger(whole)) return new Long(whole);
  if (Math.abs(whole) < 2 ** 63) return longOf(BigInt(whole));
  return new Long(whole > 0 ? LONG_MAX : -LONG_MAX - 1n);
}

type NumberCast = readonly [rank: number, convert: (number: JavaNumber) => Value];

const NUMBER_CASTS = new Map<string, NumberCast>([
  ['byte', [INT, (number) => (toInt(number) << 24) >> 24]],
  ['short', [INT, (number) => (toInt(number) << 16) >> 16]],
  ['char', [INT, (number) => new Char(toInt(number) & 0xffff)]],
  ['int', [INT, toInt]],
  ['long', [LONG, toLong]],
  ['float', [FLOAT, (number) => new Float(Math.fround(asDouble(number)))]],
  ['double', [DOUBLE, (number) => (number instanceof Double ? number : new Double(asDouble(number)))]],
]);
const BOXES = new Map([
  ['Byte', 'byte'],
  ['Short', 'short'],
  ['Character', 'char'],
  ['Integer', 'int'],
  ['Long', 'long'],
  ['Float', 'float'],
  ['Double', 'double'],
]);

export type Cast = (value: Value) => Value;

/** An implicit cast, such as that of an assignment, only widens a number. */
export function castTo(type: string, isExplicit: boolean): Cast {
  if (type === 'def' || type === 'Object' || type === 'void') return (value) => value;
  if (type === 'boolean') return asBoolean;
  const primitive = BOXES.get(type);
  if (primitive !== undefined) {
    const unboxed = castTo(primitive, isExplicit);
    return (value) => (value === null ? null : unboxed(value));
  }
  const numberCast = NUMBER_CASTS.get(type);
  if (numberCast !== undefined) return castToNumber(type, numberCast, isExplicit);
  return (value) => {
    if (value === null || isInstance(value, type)) return value;
    if (type === 'String' && isExplicit && value instanceof Char) return String.fromCharCode(value.value);
    // A host gives a list where Java would give an array.
    if (type.endsWith('[]') && Array.isArray(value)) return value;
    throw cannotCast(value, type);
  };
}

function castToNumber(type: string, [rank, convert]: NumberCast, isExplicit: boolean): Cast {
  return (value) => {
    if (isNumber(value) && (isExplicit || rankOf(value) <= rank)) return convert(value);
    if (type === 'char' && typeof value === 'string' && value.length === 1) return new Char(value.charCodeAt(0));
    throw cannotCast(value, type);
  };
}

/** What a variable or an array's element holds until it is assigned. */
export function defaultOf(type: string): Value {
  return type === 'boolean' ? false : (NUMBER_CASTS.get(type)?.[1](0) ?? null);
}
