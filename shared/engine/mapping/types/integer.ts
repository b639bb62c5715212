import { illegalArgument } from '#shared/errors/common.js';
import { ExactNumber, type JsonScalar } from '#shared/json/json.js';
import { fromBigInt, type Numeric } from '../../numeric.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { Bounds, FieldType, NumberCodec } from '../field-type.js';
import { numberField } from './column-field.js';
import { enclosingIntegers } from './decimal.js';
import { numberFormatter } from './number-format.js';

export const byteField = integerType(8, 'a byte');
export const shortField = integerType(16, 'a short');
export const integerField = integerType(32, 'an integer');
export const longField = integerType(64, 'a long');

/** Serves the narrower types too: a request may name a value that their fields cannot hold. */
export const longCodec: NumberCodec = {
  kind: 'integer',
  parse: (value) => truncate(value, true),
  range: (bounds) => ({ min: lowest(bounds), max: highest(bounds) }),
  formatter: numberFormatter,
};

function integerType(bits: number, description: string): (parameters: FieldParameters) => FieldType {
  // A power of two, so a double holds it, and it compares exactly with a bigint.
  const limit = 2 ** (bits - 1);
  const read = (value: JsonScalar, coerce: boolean): Numeric => {
    const integer = Number.isSafeInteger(value) ? (value as number) + 0 : truncate(value, coerce);
    if (integer >= -limit && integer < limit) return integer;
    throw illegalArgument(`Value [${value}] is out of range for ${description}`);
  };
  return (parameters) => numberField(parameters, { codec: longCodec, read, show });
}

function show(value: Numeric): JsonScalar {
  return typeof value === 'bigint' ? new ExactNumber(value.toString()) : value;
}

function truncate(value: JsonScalar, allowsFraction: boolean): Numeric {
  const { floor, ceiling } = enclosingIntegers(value);
  if (floor !== ceiling && !allowsFraction) throw illegalArgument(`Value [${value}] has a decimal part`);
  return floor < 0 ? ceiling : floor;
}

function lowest({ lower, includeLower }: Bounds): Numeric {
  if (lower === undefined) return -Infinity;
  const { floor, ceiling } = enclosingIntegers(lower);
  return includeLower ? ceiling : plus(floor, 1n);
}

function highest({ upper, includeUpper }: Bounds): Numeric {
  if (upper === undefined) return Infinity;
  const { floor, ceiling } = enclosingIntegers(upper);
  return includeUpper ? floor : plus(ceiling, -1n);
}

function plus(value: Numeric, step: bigint): Numeric {
  const isBeyondLongs = typeof value === 'number' && !Number.isSafeInteger(value);
  return isBeyondLongs ? value : fromBigInt(BigInt(value) + step);
}
