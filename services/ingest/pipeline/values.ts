// JSON values as processors treat them. Errors name Java's classes, since users' `on_failure` handlers match the text.
import { illegalArgument } from '#shared/errors/common.js';
import type { PleiadError } from '#shared/errors/error.js';
import { encodeDouble, encodeFloat } from '#shared/json/float.js';
import { ExactNumber, isExactNumber, isObject, type Json } from '#shared/json/json.js';

export function javaTypeOf(value: Json): string {
  if (value === null) return 'null';
  if (typeof value === 'string') return 'java.lang.String';
  if (typeof value === 'boolean') return 'java.lang.Boolean';
  if (Array.isArray(value)) return 'java.util.ArrayList';
  if (isObject(value)) return 'java.util.HashMap';
  if (!/^-?\d+$/.test(String(value))) return 'java.lang.Double';
  return value === (Number(value) | 0) ? 'java.lang.Integer' : 'java.lang.Long';
}

export function wrongType(field: string, value: Json, wanted: string): PleiadError {
  return illegalArgument(`field [${field}] of type [${javaTypeOf(value)}] cannot be cast to [${wanted}]`);
}

export function expectString(field: string, value: Json): string {
  if (typeof value !== 'string') throw wrongType(field, value, 'java.lang.String');
  return value;
}

export function expectList(field: string, value: Json): Json[] {
  if (!Array.isArray(value)) throw wrongType(field, value, 'java.util.List');
  return value;
}

/** As Java's `toString`. */
export function textOf(value: Json | undefined): string {
  if (Array.isArray(value)) return `[${value.map(textOf).join(', ')}]`;
  if (!isObject(value)) return String(value);
  const members = Object.entries(value).map(([key, member]) => `${key}=${textOf(member)}`);
  return `{${members.join(', ')}}`;
}

export function copyOf(value: Json): Json {
  if (Array.isArray(value)) return value.map(copyOf);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, copyOf(member ?? null)]));
}

export function isNumeric(value: Json): value is number | ExactNumber {
  return typeof value === 'number' || isExactNumber(value);
}

const INTEGER = /^([-+]?)(\d+|0x[\da-f]+)$/i;
const DECIMAL = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i;
/** Up to nine digits, which fit any integer type. */
const SMALL_INTEGER = /^\d{1,9}$/;
const INTEGER_CHARS_MAX = 100;

/** Undefined if the text is no integer of so many bits. */
export function readInteger(text: string, bits: 32 | 64): Json | undefined {
  if (SMALL_INTEGER.test(text)) return Number(text);
  const match = text.length > INTEGER_CHARS_MAX ? null : INTEGER.exec(text);
  if (match === null) return undefined;
  const value = match[1] === '-' ? -BigInt(match[2]) : BigInt(match[2]);
  if (BigInt.asIntN(bits, value) !== value) return undefined;
  return Number.isSafeInteger(Number(value)) ? Number(value) : new ExactNumber(String(value));
}

/** Undefined if the text is no finite number of so many bits. A whole number keeps its point, and so maps as a float. */
export function readReal(text: string, bits: 32 | 64): Json | undefined {
  const value = DECIMAL.test(text.trim()) ? Number(text) : NaN;
  if (!Number.isFinite(bits === 32 ? Math.fround(value) : value)) return undefined;
  const spelling = bits === 32 ? encodeFloat(value) : encodeDouble(value);
  return spelling.endsWith('.0') || spelling.includes('E') ? new ExactNumber(spelling) : Number(spelling);
}

export function readBoolean(text: string): boolean | undefined {
  const word = text.toLowerCase();
  return word === 'true' || word === 'false' ? word === 'true' : undefined;
}
