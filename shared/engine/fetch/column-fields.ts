// `docvalue_fields`: values from the columns, so rounded and sorted as those hold them.
import { illegalArgument } from '#shared/errors/common.js';
import { encodeDouble } from '#shared/json/float.js';
import { ExactNumber, type Json } from '#shared/json/json.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import { latAt, lonAt } from '../geo/point-column.js';
import { WINDOW_DOCS, WINDOW_SHIFT } from '../kernels/window.js';
import type { FieldType, NumberCodec, ValueOptions } from '../mapping/field-type.js';
import { GEO_POINT } from '../mapping/types/geo-point.js';
import { showInteger } from '../mapping/types/integer.js';
import type { SearchableShard } from '../query/context.js';
import type { ColumnCursor } from '../segment/columns/column-cursor.js';
import { ID, INDEX } from '../segment/metadata-fields.js';
import type { Segment } from '../segment/segment.js';
import { appendValues } from './field-requests.js';
import type { Fetching, HitPart } from './hit-part.js';

type Display = (cursor: ColumnCursor, index: number, segment: Segment) => Json;

export const columnFields: HitPart = ({ docvalueFields: requests = [] }, { context: { shard } }) => {
  if (requests.length === 0) return undefined;
  const named = requests.flatMap(({ pattern, format }) => {
    shard.checkpoint();
    return shard.mapping.names.matching(pattern).map((name) => ({ name, format }));
  });
  checkCount(named.length, shard);
  const readers = named.map(({ name, format }) => ({ name, valuesOf: readerOf(name, format, shard) }));
  return (fetching) => {
    for (const { name, valuesOf } of readers) appendValues(fetching.fields, name, valuesOf(fetching));
  };
};

function checkCount(count: number, { settings }: SearchableShard): void {
  const setting = shardSettings.docvalueFieldsMax;
  const limit = settings.get(setting);
  if (count <= limit) return;
  const problem = `Trying to retrieve too many docvalue_fields. Must be less than or equal to: [${limit}] but was [${count}]`;
  throw illegalArgument(`${problem}. This limit can be set by changing the [${setting.key}] index level setting.`);
}

function readerOf(name: string, format: string | undefined, shard: SearchableShard): (fetching: Fetching) => Json[] {
  if (name === ID) return ({ stored }) => [stored().id];
  if (name === INDEX) return () => [shard.index];
  const mapped = shard.mapping.field(name)!;
  const field = mapped.precise ?? mapped;
  const display = displayOf(field, name, { format, nowMs: shard.nowMs });
  return ({ leaf: { segment }, doc }) => {
    const cursor = segment.column(field.name)?.cursor(segment.workspace.values);
    if (cursor === undefined) return [];
    cursor.load(doc >>> WINDOW_SHIFT);
    const own = doc % WINDOW_DOCS;
    const [first, end] = [cursor.starts?.[own] ?? own, cursor.starts?.[own + 1] ?? own + 1];
    return Array.from({ length: end - first }, (_, i) => display(cursor, first + i, segment));
  };
}

function displayOf(field: FieldType, name: string, options: ValueOptions): Display {
  const { name: column, type, hasColumn, numbers, terms } = field;
  if (hasColumn && numbers !== undefined) return numberDisplay(numbers, options);
  if (!hasColumn || (terms === undefined && type !== GEO_POINT)) {
    throw illegalArgument(`Can't load fielddata on [${name}] of type [${type}]: it has no doc values`);
  }
  if (options.format !== undefined)
    throw illegalArgument(`Field [${name}] of type [${type}] does not support custom formats`);
  if (terms === undefined) return (cursor, i) => `${encodeDouble(latAt(cursor, i))}, ${encodeDouble(lonAt(cursor, i))}`;
  return ({ values }, i, segment) => {
    const dictionary = segment.terms(column)!.cursor();
    dictionary.seekRank(values[i]);
    return terms.display(dictionary.bytes.subarray(0, dictionary.length));
  };
}

function numberDisplay(numbers: NumberCodec, options: ValueOptions): Display {
  if (numbers.kind === 'boolean') return ({ values }, i) => values[i] !== 0;
  const format = numbers.formatter(options);
  if (numbers.kind === 'real')
    return ({ values }, i) => format?.(values[i]) ?? new ExactNumber(encodeDouble(values[i]));
  return (cursor, i) => format?.(cursor.exact(i)) ?? showInteger(cursor.exact(i));
}
