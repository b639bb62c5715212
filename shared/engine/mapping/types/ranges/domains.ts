// What a range's ends can be. Each domain numbers its values in order, so that one type serves them all.
import { illegalArgument } from '#shared/errors/common.js';
import { shortestFloat } from '#shared/json/float.js';
import type { JsonScalar } from '#shared/json/json.js';
import { dateFormatOf, DEFAULT_DATE_FORMAT } from '#shared/time/date-format.js';
import { asBuffer } from '../../../encoding/byte-reader.js';
import type { Numeric } from '../../../numeric.js';
import type { FieldParameters } from '../../definition/parameters.js';
import type { Bounds, NumberCodec, ValueOptions } from '../../field-type.js';
import type { NumberValues } from '../column-field.js';
import { dateCodec } from '../date.js';
import { toDouble } from '../decimal.js';
import { longCodec, readInteger, readLong, showInteger } from '../integer.js';
import { addresses } from '../ip.js';
import { doubleCodec } from '../real.js';

/** Both ends are included. */
export interface Span {
  readonly min: bigint;
  readonly max: bigint;
}

export interface Domain {
  /** Its numbers lie in `[0, 256^bytes)`. */
  readonly bytes: number;
  /** Empty if no value lies within the bounds. */
  span(bounds: Bounds, options: ValueOptions): Span;
  /** One end of a document's range, exactly: a date in milliseconds. Throws if the domain has no such value. */
  read(value: JsonScalar): JsonScalar;
  /** Set if its values are numbers or dates. `valueFor` gives an infinity for an open end. */
  readonly numbers?: { readonly codec: NumberCodec; valueFor(number: bigint): number };
}

const SIGN = 2n ** 63n;
const ALL_64 = 2n ** 64n - 1n;
const ALL_128 = 2n ** 128n - 1n;

export const integers = (parameters: FieldParameters): Domain => wholeNumbers(readInteger, parameters.coerce());
export const longs = (parameters: FieldParameters): Domain => wholeNumbers(readLong, parameters.coerce());
export const floats = (parameters: FieldParameters): Domain => reals(Math.fround, shortestFloat, parameters.coerce());
export const doubles = (parameters: FieldParameters): Domain => reals(Number, Number, parameters.coerce());

export function dates(parameters: FieldParameters): Domain {
  parameters.coerce();
  const codec = dateCodec(dateFormatOf(parameters.string('format', DEFAULT_DATE_FORMAT)));
  return {
    bytes: 8,
    span: (bounds, options) => spanOfLongs(codec, bounds, options),
    numbers: { codec, valueFor: longOf },
    read(value) {
      // A document is analysed on each copy, and again at a replay, and must come out the same.
      if (String(value).startsWith('now')) throw illegalArgument(`[now] is not supported in a document: [${value}]`);
      return Number(codec.parse(String(value), { nowMs: 0 }));
    },
  };
}

export function ips(parameters: FieldParameters): Domain {
  parameters.coerce();
  // A block such as `10.0.0.0/8` stands for its first address at the lower end, and for its last at the upper.
  const numberOf = (value: JsonScalar, end: 'lower' | 'upper'): bigint => {
    const exact = addresses.exact(value);
    return BigInt(`0x${asBuffer(exact instanceof Uint8Array ? exact : exact[end]!).toString('hex')}`);
  };
  return {
    bytes: 16,
    span: (bounds) => spanOf(bounds, ALL_128, numberOf),
    read: (value) => addresses.display(addresses.encode(value)),
  };
}

function wholeNumbers(read: NumberValues['read'], coerce: boolean): Domain {
  return {
    bytes: 8,
    span: (bounds, options) => spanOfLongs(longCodec, bounds, options),
    numbers: { codec: longCodec, valueFor: longOf },
    read: (value) => showInteger(read(checkCoercion(value, coerce), coerce)),
  };
}

function reals(round: (value: number) => number, show: (value: number) => number, coerce: boolean): Domain {
  const bits = new DataView(new ArrayBuffer(8));
  const numberOf = (value: JsonScalar): bigint => {
    bits.setFloat64(0, round(toDouble(value)) + 0);
    const raw = bits.getBigUint64(0);
    return raw >= SIGN ? ALL_64 - raw : raw + SIGN;
  };
  const valueFor = (number: bigint): number => {
    if (number === 0n || number === ALL_64) return longOf(number);
    bits.setBigUint64(0, number >= SIGN ? number - SIGN : ALL_64 - number);
    return bits.getFloat64(0);
  };
  return {
    bytes: 8,
    span: (bounds) => spanOf(bounds, ALL_64, numberOf),
    numbers: { codec: doubleCodec, valueFor },
    read(value) {
      const number = round(toDouble(checkCoercion(value, coerce)));
      if (Number.isFinite(number)) return show(number);
      throw illegalArgument(`the end of a range must be finite, but got [${value}]`);
    },
  };
}

function longOf(number: bigint): number {
  return number === 0n ? -Infinity : number === ALL_64 ? Infinity : Number(number - SIGN);
}

function checkCoercion(value: JsonScalar, coerce: boolean): JsonScalar {
  if (typeof value === 'string' && !coerce) throw illegalArgument(`[${value}] is a string, and [coerce] is false`);
  return value;
}

function spanOf(
  { lower, upper, includeLower, includeUpper }: Bounds,
  last: bigint,
  numberOf: (value: JsonScalar, end: 'lower' | 'upper') => bigint,
): Span {
  return {
    min: lower === undefined ? 0n : numberOf(lower, 'lower') + (includeLower ? 0n : 1n),
    max: upper === undefined ? last : numberOf(upper, 'upper') - (includeUpper ? 0n : 1n),
  };
}

function spanOfLongs(codec: NumberCodec, bounds: Bounds, options: ValueOptions): Span {
  const numberOf = (value: Numeric): bigint => (value <= -SIGN ? 0n : value >= SIGN ? ALL_64 : BigInt(value) + SIGN);
  const { min, max } = codec.range(bounds, options);
  return { min: numberOf(min), max: numberOf(max) };
}
