import { badArgument } from '#shared/script/errors.js';
import { dateAt } from '#shared/script/library/time.js';
import { JavaType } from '#shared/script/values/java-type.js';
import { Double, Long, Native, type Value } from '#shared/script/values/value.js';
import { latAt, lonAt } from '../geo/point-column.js';
import type { FieldType } from '../mapping/field-type.js';
import type { ColumnCursor } from '../segment/columns/column-cursor.js';
import type { Segment } from '../segment/segment.js';
import { Point } from './geo-values.js';

type Decoder = (cursor: ColumnCursor, index: number) => Value;

const NANOS_PER_MS = 1_000_000n;

/** How a script sees what a field's column holds. Every whole number is a long, and every other a double. */
export function decoderOf(field: FieldType, segment: Segment): Decoder {
  const { name, type, numbers, terms, hasColumn } = field;
  if (!hasColumn) throw badArgument(noColumn(field));
  if (type === 'geo_point') return (cursor, index) => new Point(latAt(cursor, index), lonAt(cursor, index));
  if (type === 'date_nanos') return (cursor, index) => dateAtNanos(BigInt(cursor.exact(index)));
  switch (numbers?.kind) {
    case 'integer':
      return (cursor, index) => new Long(cursor.exact(index));
    case 'real':
      return ({ values }, index) => new Double(values[index]);
    case 'boolean':
      return ({ values }, index) => values[index] === 1;
    case 'date':
      return ({ values }, index) => dateAt(values[index]);
  }
  if (field.key !== undefined) throw badArgument(`a script cannot read the key [${field.key}] of the field [${name}]`);
  const termAt = (ordinal: number): Buffer => segment.terms(name)?.termAt(ordinal) as Buffer;
  if (type === 'binary') return ({ values }, index) => new Bytes(termAt(values[index]));
  if (terms === undefined)
    throw badArgument(`a script cannot read the field [${name}] of type [${type}] through [doc]`);
  return ({ values }, index) => terms.display(termAt(values[index]));
}

function noColumn({ name, type }: FieldType): string {
  return type === 'text'
    ? `Text fields are not optimised for operations that require per-document field data like aggregations and sorting, so these operations are disabled by default. Please use a keyword field instead of [${name}].`
    : `Can't load fielddata on [${name}] because fielddata is unsupported on fields of type [${type}]. Use doc values instead.`;
}

function dateAtNanos(nanos: bigint): Value {
  return dateAt(Number(nanos / NANOS_PER_MS), Number(nanos % NANOS_PER_MS));
}

class Bytes extends Native {
  constructor(readonly bytes: Buffer) {
    super();
  }

  get type(): JavaType {
    return BYTES;
  }

  override text(): string {
    return this.bytes.toString('base64');
  }
}

const BYTES = new JavaType(['BytesRef']).define<Bytes>({
  getLength: ({ bytes }) => bytes.length,
  utf8ToString: ({ bytes }) => bytes.toString(),
});
