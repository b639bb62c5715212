// The column holds doubles. Each type rounds a value to its own precision first.
import { illegalArgument } from '#shared/errors/common.js';
import { encodeDouble, encodeFloat } from '#shared/json/float.js';
import { ExactNumber, type JsonScalar } from '#shared/json/json.js';
import type { NumericRange } from '../../numeric.js';
import type { FieldParameters } from '../definition/parameters.js';
import { mapperParsing } from '../errors.js';
import type { Bounds, FieldType, NumberCodec } from '../field-type.js';
import { numberField } from './column-field.js';
import { toDouble } from './decimal.js';
import { numberFormatter } from './number-format.js';

interface Precision {
  /** Infinite if the type cannot hold the value. */
  round(value: number): number;
  /** What the end of a range is compared as. */
  roundBound(value: number): number;
  encode(value: number): string;
}

const HALF_FLOAT_MAX = 65_504;
const HALF_FLOAT_FRACTION_BITS = 10;
const HALF_FLOAT_EXPONENT_MIN = -14;

const unchanged = (value: number): number => value;

const DOUBLE: Precision = { round: unchanged, roundBound: unchanged, encode: encodeDouble };

export const doubleCodec = codecOf(DOUBLE);

export function doubleField(parameters: FieldParameters): FieldType {
  return realField(parameters, DOUBLE);
}

export function floatField(parameters: FieldParameters): FieldType {
  return realField(parameters, { round: Math.fround, roundBound: Math.fround, encode: encodeFloat });
}

export function halfFloatField(parameters: FieldParameters): FieldType {
  return realField(parameters, { round: roundToHalfFloat, roundBound: Math.fround, encode: encodeFloat });
}

export function scaledFloatField(parameters: FieldParameters): FieldType {
  const factor = parameters.record('scaling_factor', parameters.reader.number('scaling_factor'), 0, 'fixed');
  if (factor <= 0) throw mapperParsing(`Field [${parameters.name}] requires a positive [scaling_factor]`);
  const round = (value: number): number => Math.round(value * factor) / factor + 0;
  return realField(parameters, { round, roundBound: unchanged, encode: encodeDouble });
}

function codecOf(precision: Precision): NumberCodec {
  const parse = (value: JsonScalar): number => precision.round(toDouble(value));
  return { kind: 'real', parse, range: (bounds) => rangeOf(bounds, precision), formatter: numberFormatter };
}

function realField(parameters: FieldParameters, precision: Precision): FieldType {
  return numberField(parameters, {
    codec: codecOf(precision),
    read(value) {
      const number = precision.round(toDouble(value));
      if (Number.isFinite(number)) return number;
      throw illegalArgument(`[${parameters.type}] supports only finite values, but got [${value}]`);
    },
    show: (value) => new ExactNumber(precision.encode(Number(value))),
  });
}

function rangeOf({ lower, upper, includeLower, includeUpper }: Bounds, precision: Precision): NumericRange {
  // One value finds the documents that were given it, however it was rounded.
  const round = String(lower) === String(upper) ? precision.round : precision.roundBound;
  const min = lower === undefined ? -Infinity : round(toDouble(lower));
  const max = upper === undefined ? Infinity : round(toDouble(upper));
  return { min: includeLower ? min : nextUp(min), max: includeUpper ? max : -nextUp(-max) };
}

/** The least double above a finite one. */
function nextUp(value: number): number {
  if (!Number.isFinite(value)) return value;
  if (value === 0) return Number.MIN_VALUE;
  const double = Float64Array.of(value);
  new BigInt64Array(double.buffer)[0] += value > 0 ? 1n : -1n;
  return double[0];
}

function roundToHalfFloat(value: number): number {
  const float = Math.fround(value);
  if (!Number.isFinite(float)) return float;
  const exponent = Math.max(Math.floor(Math.log2(Math.abs(float))), HALF_FLOAT_EXPONENT_MIN);
  // A sum this large has no bits below the half float's last, so the addition rounds them away, ties to even.
  const shifter = 1.5 * 2 ** (52 + exponent - HALF_FLOAT_FRACTION_BITS);
  const rounded = float + shifter - shifter;
  return Math.abs(rounded) > HALF_FLOAT_MAX ? rounded * Infinity : rounded;
}
