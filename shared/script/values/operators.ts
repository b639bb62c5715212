// Java's operators. Both operands are promoted to the wider of their types, and whole numbers wrap around.
import { nullPointer, Thrown } from '../errors.js';
import { asDouble, cannotCast, toInt, typeNameOf } from './casts.js';
import { compareNumbers, looselyEquals } from './comparison.js';
import { charged, toText } from './text.js';
import {
  Double,
  DOUBLE,
  exactly,
  Float,
  FLOAT,
  INT,
  isNumber,
  type JavaNumber,
  Long,
  LONG,
  longOf,
  rankOf,
  type Value,
} from './value.js';

export type Operator = (a: Value, b: Value) => Value;

interface Arithmetic {
  int(a: number, b: number): number;
  long(a: bigint, b: bigint): bigint;
  real?(a: number, b: number): number;
  /** Spares most longs the bigints. It is trusted if it gives a safe integer. */
  safe?(a: number, b: number): number;
  /** For operands that are not both numbers. Undefined refuses them. */
  other?(a: Value, b: Value): Value | undefined;
}

function arithmetic(symbol: string, { int, long, real, safe, other }: Arithmetic): Operator {
  return (a, b) => {
    if (typeof a === 'number' && typeof b === 'number') return int(a, b);
    const left = rankOf(a);
    const right = rankOf(b);
    const rank = left < 0 || right < 0 ? -1 : Math.max(left, right);
    if (rank === DOUBLE && real) return new Double(real(asDouble(a), asDouble(b)));
    if (rank === FLOAT && real) return new Float(Math.fround(real(Math.fround(asDouble(a)), Math.fround(asDouble(b)))));
    if (rank === INT) return int(asDouble(a), asDouble(b));
    if (rank === LONG) {
      const x = exactly(a as JavaNumber);
      const y = exactly(b as JavaNumber);
      const quick = safe && typeof x === 'number' && typeof y === 'number' ? safe(x, y) : NaN;
      return Number.isSafeInteger(quick) ? new Long(quick + 0) : longOf(long(BigInt(x), BigInt(y)));
    }
    const result = other?.(a, b);
    if (result === undefined) throw cannotApply(symbol, a, b);
    return result;
  };
}

function bitwise(symbol: string, int: Arithmetic['int'], long: Arithmetic['long']): Operator {
  const other: Arithmetic['other'] = (a, b) =>
    typeof a === 'boolean' && typeof b === 'boolean' ? int(Number(a), Number(b)) === 1 : undefined;
  return arithmetic(symbol, { int, long, other });
}

/** The left operand alone decides the type. */
function shift(symbol: string, int: Arithmetic['int'], long: Arithmetic['long']): Operator {
  return (a, b) => {
    if (!isNumber(a) || !isNumber(b) || Math.max(rankOf(a), rankOf(b)) > LONG) throw cannotApply(symbol, a, b);
    return a instanceof Long ? longOf(long(BigInt(a.value), BigInt(toInt(b) & 63))) : int(toInt(a), toInt(b));
  };
}

function ordering(symbol: string, holds: (order: number) => boolean): Operator {
  return (a, b) => {
    if (typeof a === 'number' && typeof b === 'number') return holds(a - b);
    if (!isNumber(a) || !isNumber(b)) throw cannotApply(symbol, a, b);
    return holds(compareNumbers(a, b));
  };
}

function cannotApply(symbol: string, a: Value, b: Value): Thrown {
  const message = `Cannot apply [${symbol}] operation to types [${typeNameOf(a)}] and [${typeNameOf(b)}].`;
  return a === null || b === null ? nullPointer(message) : new Thrown('ClassCastException', message);
}

function divisor<Whole extends number | bigint>(value: Whole): Whole {
  if (value === 0 || value === 0n) throw new Thrown('ArithmeticException', '/ by zero');
  return value;
}

const sum = (a: number, b: number): number => a + b;
const difference = (a: number, b: number): number => a - b;
const product = (a: number, b: number): number => a * b;
const remainder = (a: number, b: number): number => a % b;

function concatenate(a: Value, b: Value): string | undefined {
  return typeof a === 'string' || typeof b === 'string' ? charged(toText(a) + toText(b)) : undefined;
}

function isSame(a: Value, b: Value): boolean {
  return isNumber(a) ? looselyEquals(a, b) : a === b;
}

export const BINARY: Readonly<Record<string, Operator>> = {
  '+': arithmetic('+', { int: (a, b) => (a + b) | 0, long: (a, b) => a + b, real: sum, safe: sum, other: concatenate }),
  '-': arithmetic('-', { int: (a, b) => (a - b) | 0, long: (a, b) => a - b, real: difference, safe: difference }),
  '*': arithmetic('*', { int: Math.imul, long: (a, b) => a * b, real: product, safe: product }),
  '/': arithmetic('/', {
    int: (a, b) => (a / divisor(b)) | 0,
    long: (a, b) => a / divisor(b),
    real: (a, b) => a / b,
    safe: (a, b) => (a - (a % b)) / b,
  }),
  '%': arithmetic('%', {
    int: (a, b) => (a % divisor(b)) | 0,
    long: (a, b) => a % divisor(b),
    real: remainder,
    safe: remainder,
  }),
  '&': bitwise(
    '&',
    (a, b) => a & b,
    (a, b) => a & b,
  ),
  '|': bitwise(
    '|',
    (a, b) => a | b,
    (a, b) => a | b,
  ),
  '^': bitwise(
    '^',
    (a, b) => a ^ b,
    (a, b) => a ^ b,
  ),
  '<<': shift(
    '<<',
    (a, b) => a << b,
    (a, b) => a << b,
  ),
  '>>': shift(
    '>>',
    (a, b) => a >> b,
    (a, b) => a >> b,
  ),
  '>>>': shift(
    '>>>',
    (a, b) => (a >>> b) | 0,
    (a, b) => BigInt.asUintN(64, a) >> b,
  ),
  '<': ordering('<', (order) => order < 0),
  '<=': ordering('<=', (order) => order <= 0),
  '>': ordering('>', (order) => order > 0),
  '>=': ordering('>=', (order) => order >= 0),
  '==': looselyEquals,
  '!=': (a, b) => !looselyEquals(a, b),
  '===': isSame,
  '!==': (a, b) => !isSame(a, b),
};

export const UNARY: Readonly<Record<string, (operand: Value) => Value>> = {
  '+': (operand) => BINARY['*'](operand, 1),
  '-': (operand) => BINARY['*'](operand, -1),
  '~': (operand) => BINARY['^'](operand, -1),
  '!': (operand) => {
    if (typeof operand !== 'boolean') throw cannotCast(operand, 'boolean');
    return !operand;
  },
};
