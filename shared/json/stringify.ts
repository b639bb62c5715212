import { stringify as stringifyExactly } from 'lossless-json';
import { isExactNumber } from './json.js';

/** As JSON.stringify, but an ExactNumber or a bigint is written as its digits. */
export function stringify(value: unknown, indent?: number): string {
  const write = holdsExactNumber(value) ? stringifyExactly : JSON.stringify;
  return write(value, undefined, indent) ?? 'null';
}

/** Few values do, and the built-in printer is several times faster. */
function holdsExactNumber(value: unknown): boolean {
  if (typeof value !== 'object' || value === null) return typeof value === 'bigint';
  return isExactNumber(value) || (Array.isArray(value) ? value : Object.values(value)).some(holdsExactNumber);
}
