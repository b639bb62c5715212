import { illegalArgument } from '#shared/errors/common.js';
import { ExactNumber, type JsonScalar } from '#shared/json/json.js';
import { fromBigInt, type Numeric } from '../../numeric.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { Bounds, FieldType, NumberCodec } from '../field-type.js';
import { numberField, type NumberValues } from './column-field.js';
import { enclosingIntegers } from './decimal.js';
import { numberFormatter } from './number-format.js';

export const readInteger = integerReader(-(2 ** 31), 2 ** 31, 'an integer');
export const readLong = integerReader(-(2 ** 63), 2 ** 63, 'a long');

export const byteField = integerType(integerReader(-(2 ** 7), 2 ** 7, 'a byte'));
export const shortField = integerType(integerReader(-(2 ** 15), 2 ** 15, 'a short'));
export const integerField = integerType(readInteger);
export const longField = integerType(readLong);
export const unsignedLongField = integerType(integerReader(0, 2 ** 64, 'an unsigned long'));

/** Serves the narrower types too: a request may name a value that their fields cannot hold. */
export const longCodec: NumberCodec = {
  kind: 'integer',
  parse: (value) => truncate(value, true),
  range: (bounds) => ({ min: lowest(bounds), max: highest(bounds) }),
  formatter: numberFormatter,
};

/** The limits are powers of two, so doubles hold them, and they compare exactly with a bigint. */
function integerReader(min: number, limit: number, description: string): NumberValues['read'] {
  return (value, coerce) => {
    const integer = Number.isSafeInteger(value) ? (value as number) + 0 : truncate(value, coerce);
    if (integer >= min && integer < limit) return integer;
    throw illegalArgument(`Value [${value}] is out of range for ${description}`);
  };
}

function integerType(read: NumberValues['read']): (parameters: FieldParameters) => FieldType {
  return (parameters) => numberField(parameters, { codec: longCodec, read, show: showInteger });
}

export function showInteger(value: Numeric): JsonScalar {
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
