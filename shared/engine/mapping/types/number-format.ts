import { illegalArgument } from '#shared/errors/common.js';
import type { Numeric } from '../../numeric.js';
import type { ValueOptions } from '../field-type.js';

/** The common part of Java's DecimalFormat: text, digits with one kind of group, a fraction, and text. */
const PATTERN = /^([^#0,.;'E]*)([#,]*[0,]*)(?:\.(0*)(#*))?([^#0,.;'E]*)$/;
const DIGITS_MAX = 20;
const PATTERN_LENGTH_MAX = 100;

/** Shows numbers in a request's `format`, such as `#,##0.00`. */
export function numberFormatter({ format }: ValueOptions): ((value: Numeric) => string) | undefined {
  if (format === undefined) return undefined;
  const parts = format.length <= PATTERN_LENGTH_MAX ? PATTERN.exec(format) : null;
  if (parts === null) throw illegalArgument(`number format [${format}] is not supported`);
  const [, prefix, whole, required = '', optional = '', suffix] = parts;
  const wholeDigitsMin = whole.replace(/[#,]/g, '').length;
  const groupSize = whole.includes(',') ? whole.length - whole.lastIndexOf(',') - 1 : 0;
  const scale = (prefix + suffix).includes('%') ? 100 : 1;
  const digits = new Intl.NumberFormat('en-US', {
    useGrouping: false,
    minimumFractionDigits: Math.min(required.length, DIGITS_MAX),
    maximumFractionDigits: Math.min(required.length + optional.length, DIGITS_MAX),
    roundingMode: 'halfEven',
  });

  return (value) => {
    const magnitude = value < 0 ? -value : value;
    const [integer, fraction] = digits.format(scale === 1 ? magnitude : Number(magnitude) * scale).split('.');
    const omitsZero = integer === '0' && required !== '';
    const shown = group((omitsZero ? '' : integer).padStart(wholeDigitsMin, '0'), groupSize);
    return `${value < 0 ? '-' : ''}${prefix}${shown}${fraction === undefined ? '' : `.${fraction}`}${suffix}`;
  };
}

function group(digits: string, size: number): string {
  if (size === 0 || digits.length <= size) return digits;
  return `${group(digits.slice(0, -size), size)},${digits.slice(-size)}`;
}
