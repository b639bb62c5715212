// The coordinator has no mapping, yet it must show keys that no shard sent, such as a histogram's empty days.
import { LRUCache } from 'lru-cache';
import { compileMapping } from '../../mapping/compile.js';
import type { FieldType, NumberCodec } from '../../mapping/field-type.js';
import type { Numeric } from '../../numeric.js';

export type ValueKind = NumberCodec['kind'] | 'text' | 'address';

/** What one shard's mapping says of the field that an aggregation reads. */
export interface ValueSchema {
  readonly kind: ValueKind;
  readonly isMapped: boolean;
  /** Set if a script has made doubles of a field's whole numbers. */
  readonly hasFractions?: boolean;
  /** The `format` of a date field. */
  readonly pattern?: string;
}

export interface DisplayOptions {
  readonly format?: string;
  readonly timeZone?: string;
}

export type Formatter = (value: Numeric) => string;

const TYPE_OF_KIND: Readonly<Record<ValueKind, string>> = {
  text: 'keyword',
  address: 'ip',
  integer: 'long',
  real: 'double',
  date: 'date',
  boolean: 'boolean',
};

const standIns = new LRUCache<string, FieldType>({ max: 256 });

/** A field that reads and shows values as the real one does. */
export function standInField(kind: ValueKind, pattern?: string): FieldType {
  const key = `${kind} ${pattern ?? ''}`;
  let field = standIns.get(key);
  if (field === undefined) {
    const value = pattern === undefined ? { type: TYPE_OF_KIND[kind] } : { type: TYPE_OF_KIND[kind], format: pattern };
    field = compileMapping({ properties: { value } }).field('value')!;
    standIns.set(key, field);
  }
  return field;
}

/** The schema that speaks for all shards: the first that has the field. */
export function leadingSchema(schemas: readonly ValueSchema[]): ValueSchema {
  return schemas.find(({ isMapped }) => isMapped) ?? schemas[0];
}

/** What gives `key_as_string` and `value_as_string`. Undefined where a reply has neither. */
export function formatterOf(
  { kind, pattern }: ValueSchema,
  { format, timeZone }: DisplayOptions,
): Formatter | undefined {
  return standInField(kind, pattern).numbers?.formatter({ format, timeZone, nowMs: 0 });
}
