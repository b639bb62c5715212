import { illegalArgument } from '#shared/errors/common.js';
import type { JsonScalar } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { parseScript, type ScriptSpec } from '#shared/script/spec.js';
import type { DisplayOptions, ValueKind } from './value-schema.js';

/** Where an aggregation takes its values from, and how it reads and shows them. */
export interface ValueOptions extends DisplayOptions {
  /** The aggregation's type, for errors. */
  readonly reader: string;
  /** There is a field, a script, or both. */
  readonly field?: string;
  readonly script?: ScriptSpec;
  readonly missing?: JsonScalar;
  /** From `value_type`: what to take the field for where it is not mapped. */
  readonly kindHint?: ValueKind;
}

const KIND_OF_VALUE_TYPE: Readonly<Record<string, ValueKind>> = {
  string: 'text',
  ip: 'address',
  byte: 'integer',
  short: 'integer',
  integer: 'integer',
  long: 'integer',
  float: 'real',
  double: 'real',
  number: 'real',
  numeric: 'real',
  date: 'date',
  boolean: 'boolean',
};
const VALUE_TYPES = Object.keys(KIND_OF_VALUE_TYPE);

export function readValueOptions(options: ObjectReader): ValueOptions {
  const script = options.value('script');
  const field = options.string('field');
  if (field === undefined && script === undefined)
    throw illegalArgument('Required one of fields [field, script], but none were specified. ');
  const valueType = options.choice('value_type', VALUE_TYPES);
  return {
    reader: options.name,
    field,
    script: script === undefined ? undefined : parseScript(script),
    missing: options.scalar('missing'),
    format: options.string('format'),
    kindHint: valueType === undefined ? undefined : KIND_OF_VALUE_TYPE[valueType],
  };
}
