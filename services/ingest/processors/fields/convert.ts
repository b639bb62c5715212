import { isIP } from 'node:net';
import { illegalArgument } from '#shared/errors/common.js';
import type { Json } from '#shared/json/json.js';
import { type ProcessorFactory, replacingField } from '../../pipeline/processor.js';
import { copyOf, readBoolean, readInteger, readReal, textOf } from '../../pipeline/values.js';

/** Each gives undefined for a text that is not of its type. */
const READERS = {
  integer: (text) => readInteger(text, 32),
  long: (text) => readInteger(text, 64),
  float: (text) => readReal(text, 32),
  double: (text) => readReal(text, 64),
  boolean: readBoolean,
  ip: (text) => (isIP(text) === 0 ? undefined : text),
  string: (text) => text,
} satisfies Record<string, (text: string) => Json | undefined>;

export type ValueType = keyof typeof READERS;

export const convert: ProcessorFactory = (options) => {
  const type = options.choice('type', [...(Object.keys(READERS) as ValueType[]), 'auto']);
  const convertOne = type === 'auto' ? guess : (value: Json): Json => convertText(textOf(value), type);
  return replacingField(options, (value) => (Array.isArray(value) ? value.map(convertOne) : convertOne(value)));
};

export function convertText(text: string, type: ValueType): Json {
  const value = READERS[type](text);
  if (value === undefined) throw illegalArgument(`unable to convert [${text}] to ${type}`);
  return value;
}

function guess(value: Json): Json {
  if (typeof value !== 'string') return copyOf(value);
  return readBoolean(value) ?? readInteger(value, 64) ?? readReal(value, 32) ?? readReal(value, 64) ?? value;
}
