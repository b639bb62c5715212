import { illegalArgument } from '#shared/errors/common.js';
import { compileMapping } from '../mapping/compile.js';
import type { FieldType } from '../mapping/field-type.js';
import type { QueryContext } from '../query/context.js';
import type { SortSpec } from '../search/search-spec.js';
import { ID, INDEX } from '../segment/metadata-fields.js';
import { ComputedKey } from './computed-key.js';
import { GeoDistanceKey } from './geo-distance-key.js';
import { nestedComputedKey, nestedKey } from './nested-key.js';
import { NumberKey } from './number-key.js';
import { noFormats, numberStyle } from './number-style.js';
import { docKey, scoreKey, textKey } from './plain-keys.js';
import { scriptKey } from './script-key.js';
import type { SortKey } from './sort-key.js';
import { TermKey } from './term-key.js';

export function resolveKey(spec: SortSpec, context: QueryContext): SortKey {
  const { nested, ...plain } = spec;
  if (nested !== undefined && (spec.geo ?? spec.script)) {
    return nestedComputedKey(resolveKey(plain, context), spec, nested, context);
  }
  if (spec.geo !== undefined) return new GeoDistanceKey(spec, spec.geo, context.shard);
  if (spec.script !== undefined) return scriptKey(spec.script, spec.descending, context.shard);
  switch (spec.field) {
    case '_score':
      return scoreKey(spec.descending);
    case '_doc':
      return docKey(spec.descending);
    case '_shard_doc':
      return docKey(spec.descending, (context.shard.place ?? 0) * 2 ** 32);
    case ID:
      return textKey(
        spec.descending,
        ({ segment }, doc) => segment.stored().document(segment.nesting?.rootOf(doc) ?? doc).id,
      );
    case INDEX:
      return textKey(spec.descending, () => context.shard.index);
    default:
      return fieldKey(context.shard.mapping.field(spec.field) ?? standIn(spec, context), spec, context);
  }
}

function standIn({ field, unmappedType: type }: SortSpec, context: QueryContext): FieldType {
  if (type === undefined) throw context.error(`No mapping found for [${field}] in order to sort on`);
  const mapping = compileMapping({ properties: { [field]: { type } } }, context.shard.settings);
  const made = mapping.field(field);
  if (made === undefined) throw illegalArgument(`[unmapped_type] cannot be [${type}]`);
  return made;
}

function fieldKey(field: FieldType, spec: SortSpec, context: QueryContext): SortKey {
  if (field.precise !== undefined) return fieldKey(field.precise, spec, context);
  const { nested, ...plain } = spec;
  if (nested !== undefined) return nestedKey(fieldKey(field, plain, context), field, spec, nested, context);
  const { shard } = context;
  const { name, type, numbers, terms } = field;
  const picksOne = spec.mode === 'min' || spec.mode === 'max';
  if (field.hasColumn && numbers !== undefined) {
    const style = numberStyle(field, numbers, spec, shard);
    const isAsStored = picksOne && (spec.numericType ?? type) === type;
    return isAsStored ? new NumberKey(name, spec, style) : new ComputedKey(field, spec, style);
  }
  if (field.hasColumn && terms !== undefined) {
    if (!picksOne) throw illegalArgument('we only support AVG, MEDIAN and SUM on number based fields');
    if (spec.format !== undefined) throw noFormats(field);
    if (spec.numericType === undefined) return new TermKey(name, spec, terms);
    throw illegalArgument(`[numeric_type] option cannot be set on a non-numeric field, got ${type}`);
  }
  throw illegalArgument(
    type === 'text'
      ? `Text fields are not optimised for operations that require per-document field data like aggregations and sorting, so these operations are disabled by default. Please use a keyword field instead of [${name}].`
      : `Can't load fielddata on [${name}] because fielddata is unsupported on fields of type [${type}]. Use doc values instead.`,
  );
}
