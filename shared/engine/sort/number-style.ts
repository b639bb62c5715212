import { illegalArgument } from '#shared/errors/common.js';
import { isExactNumber, type JsonScalar } from '#shared/json/json.js';
import { compileMapping } from '../mapping/compile.js';
import type { FieldType, NumberCodec } from '../mapping/field-type.js';
import { longCodec } from '../mapping/types/integer.js';
import type { Numeric } from '../numeric.js';
import type { SearchableShard } from '../query/context.js';
import type { SortSpec } from '../search/search-spec.js';
import type { NumberStyle, Precision } from './number-key.js';
import { readReal } from './plain-keys.js';

export function numberStyle(
  field: FieldType,
  numbers: NumberCodec,
  spec: SortSpec,
  shard: SearchableShard,
): NumberStyle {
  const { numericType, format } = spec;
  if (numericType !== undefined && numericType !== field.type) {
    const type = fieldOfType(numericType, shard, numericType.startsWith('date') ? numbers.pattern : undefined);
    return numberStyle(type, type.numbers ?? numbers, spec, shard);
  }
  if (format !== undefined && numbers.kind !== 'date') throw noFormats(field);
  const options = { nowMs: shard.nowMs, format };
  const precision = precisionOf(field, numbers);
  // A hit shows its value as the column has it, unless there is a format, and `search_after` hands that back.
  const read = (value: JsonScalar): Numeric => {
    if (precision !== 'whole') return precision === 'single' ? Math.fround(readReal(value)) : readReal(value);
    const isRaw = typeof value === 'number' || isExactNumber(value) || EXTREMES.includes(String(value));
    return (isRaw ? longCodec : numbers).parse(value, options);
  };
  const isPlaced = spec.missing === '_first' || spec.missing === '_last';
  return {
    precision,
    missing: isPlaced ? unsignedExtreme(field, spec) : numbers.parse(spec.missing, options),
    read,
    show: format === undefined ? undefined : numbers.formatter(options),
  };
}

/** What a document without a value is sorted by. */
const EXTREMES = [String(2n ** 63n - 1n), String(-(2n ** 63n))];

/** An unsigned long has extremes of its own. Undefined for any other type. */
function unsignedExtreme({ type }: FieldType, { descending, missing }: SortSpec): Numeric | undefined {
  if (type !== 'unsigned_long') return undefined;
  return descending === (missing === '_first') ? 2n ** 64n - 1n : 0;
}

export function noFormats({ name, type }: FieldType): Error {
  return illegalArgument(`Field [${name}] of type [${type}] does not support custom formats`);
}

function precisionOf({ type }: FieldType, { kind }: NumberCodec): Precision {
  if (kind !== 'real') return 'whole';
  return type === 'float' || type === 'half_float' ? 'single' : 'double';
}

function fieldOfType(type: string, { settings }: SearchableShard, format: string | undefined): FieldType {
  const definition = format === undefined ? { type } : { type, format };
  return compileMapping({ properties: { value: definition } }, settings).field('value') as FieldType;
}
