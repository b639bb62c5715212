import { illegalArgument } from '#shared/errors/common.js';
import { isScalar, type Json, type JsonScalar } from '#shared/json/json.js';
import type { Numeric } from '../../numeric.js';
import type { FieldParameters } from '../definition/parameters.js';
import type { FieldType, NumberCodec, ValueOptions } from '../field-type.js';
import { refuseFormat } from './presenter.js';
import { Storage } from './storage.js';

export interface ColumnValues {
  readonly codec: NumberCodec;
  /** A document's value, or undefined if it stands for none. Throws if it is malformed. */
  read(value: JsonScalar): Numeric | undefined;
  /** As `stored_fields` shows it. */
  show(value: Numeric): Json;
}

/** A field whose values are numbers. One column serves queries, sorts and aggregations alike. */
export function columnField(parameters: FieldParameters, { codec, read, show }: ColumnValues): FieldType {
  const { name, type } = parameters;
  const storage = new Storage(parameters);
  return {
    name,
    type,
    searchable: storage.searchable,
    hasColumn: storage.hasColumn,
    numbers: storage.searchable ? codec : undefined,
    presenter: (options) => numberPresenter(parameters, { codec, read, show }, options),
    index(value, sink) {
      const number = read(value);
      if (number === undefined) return;
      if (storage.searchable) sink.numbers(name, storage.indexed).add(number);
      if (storage.stored) sink.store(name, show(number));
      storage.markPresent(sink);
    },
  };
}

function numberPresenter(
  field: FieldParameters,
  { codec, read, show }: ColumnValues,
  options: ValueOptions,
): (value: Json) => Json | undefined {
  if (codec.kind !== 'date') refuseFormat(field, options);
  const display = (codec.kind === 'date' ? codec.formatter(options) : undefined) ?? show;
  return (value) => {
    const number = isScalar(value) ? read(value) : undefined;
    return number === undefined ? undefined : display(number);
  };
}

export interface NumberValues {
  readonly codec: NumberCodec;
  read(value: JsonScalar, coerce: boolean): Numeric;
  show(value: Numeric): JsonScalar;
}

/** Adds what the numeric types share: with `coerce`, a string is read as a number, and an empty one as null. */
export function numberField(parameters: FieldParameters, { codec, read, show }: NumberValues): FieldType {
  const coerce = parameters.coerce();
  parameters.allowIgnoreMalformed();
  const nullValue = parameters.nullValue((value) => show(read(value, true)));

  const readCoerced = (value: JsonScalar): Numeric | undefined => {
    if (typeof value !== 'string') return read(value, coerce);
    if (!coerce) throw illegalArgument(`[${value}] is a string, and [coerce] is false`);
    if (value !== '') return read(value, coerce);
    return nullValue === undefined ? undefined : read(nullValue, coerce);
  };
  return columnField(parameters, { codec, read: readCoerced, show });
}
