import { illegalArgument } from '#shared/errors/common.js';
import type { JsonScalar } from '#shared/json/json.js';
import { BARE_TERMS } from '../../indexing/document-sink.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType, NumberCodec, TermCodec } from '../field-type.js';
import { columnField } from './column-field.js';
import { encodeBounds } from './text-terms.js';

const TERM_OF_VALUE = [Buffer.from('F'), Buffer.from('T')];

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

const terms: TermCodec = {
  shape: BARE_TERMS,
  textual: false,
  exact: termOf,
  range: (bounds) => encodeBounds(bounds, termOf),
  display: (term) => String(TERM_OF_VALUE[1].equals(term)),
};

/** It has terms beside its column, since a term query scores a value by how rare it is. */
export function booleanField(parameters: FieldParameters): FieldType {
  parameters.nullValue((value) => read(value) === 1);
  const field = columnField(parameters, { codec, read, show: (value) => value === 1 });
  if (!field.searchable) return field;
  return {
    ...field,
    terms,
    index(value, sink) {
      field.index(value, sink);
      sink.terms(field.name, BARE_TERMS).add(termOf(value), 1, 0);
    },
  };
}

function termOf(value: JsonScalar): Buffer {
  return TERM_OF_VALUE[read(value)];
}

function read(value: JsonScalar): number {
  if (value === true || value === 'true') return 1;
  if (value === false || value === 'false' || value === '') return 0;
  throw illegalArgument(`Failed to parse value [${value}] as only [true] or [false] are allowed.`);
}
