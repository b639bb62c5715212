// Reads a number, or a string that spells one, for the numeric types.
import { PleiadError } from '#shared/errors/error.js';
import type { JsonScalar } from '#shared/json/json.js';
import { fromBigInt, type Numeric } from '../../numeric.js';

const DECIMAL = /^([-+]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:[eE]([-+]?\d+))?$/;
/** Beyond every long, and yet quick to compute with. */
const EXACT_MAGNITUDE_MAX = 1e20;

export function isDecimal(text: string): boolean {
  return DECIMAL.test(text);
}

export function toDouble(value: JsonScalar): number {
  if (typeof value === 'number') return value;
  const text = value.toString().trim();
  if (isDecimal(text) || /^[-+]?Infinity$/.test(text)) return Number(text);
  throw new PleiadError(400, 'number_format_exception', `For input string: "${value}"`);
}

/** The integers next to a value, exactly. They are equal if it is whole. */
export function enclosingIntegers(value: JsonScalar): { floor: Numeric; ceiling: Numeric } {
  const double = toDouble(value);
  const magnitude = Math.abs(double);
  if (magnitude <= Number.MAX_SAFE_INTEGER || magnitude > EXACT_MAGNITUDE_MAX) {
    return { floor: Math.floor(double) + 0, ceiling: Math.ceil(double) + 0 };
  }
  const [, sign, whole, fraction = '', exponent = 0] = DECIMAL.exec(value.toString().trim()) as RegExpExecArray;
  const point = whole.length + Number(exponent);
  const digits = (whole + fraction).padEnd(point, '0');
  const truncated = BigInt(digits.slice(0, point));
  const roundedAway = /[1-9]/.test(digits.slice(point)) ? truncated + 1n : truncated;
  const [floor, ceiling] = sign === '-' ? [-roundedAway, -truncated] : [truncated, roundedAway];
  return { floor: fromBigInt(floor), ceiling: fromBigInt(ceiling) };
}
