import { illegalArgument } from '#shared/errors/common.js';
import type { JsonScalar } from '#shared/json/json.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType, NumberCodec } from '../field-type.js';
import { columnField } from './column-field.js';

const codec: NumberCodec = {
  kind: 'boolean',
  // Sort values and bucket keys are 0 and 1, and requests hand them back.
  parse: (value) => (value === 0 || value === 1 ? value : read(value)),
  range: ({ lower, upper, includeLower, includeUpper }) => ({
    min: lower === undefined ? -Infinity : read(lower) + (includeLower ? 0 : 1),
    max: upper === undefined ? Infinity : read(upper) - (includeUpper ? 0 : 1),
  }),
  formatter: () => (value) => String(value !== 0),
};

export function booleanField(parameters: FieldParameters): FieldType {
  parameters.nullValue((value) => read(value) === 1);
  return columnField(parameters, { codec, read, show: (value) => value === 1 });
}

function read(value: JsonScalar): number {
  if (value === true || value === 'true') return 1;
  if (value === false || value === 'false' || value === '') return 0;
  throw illegalArgument(`Failed to parse value [${value}] as only [true] or [false] are allowed.`);
}
