import { illegalArgument } from '#shared/errors/common.js';
import { compileMapping } from '../mapping/compile.js';
import type { FieldType } from '../mapping/field-type.js';
import type { QueryContext } from '../query/context.js';
import type { SortSpec } from '../search/search-spec.js';
import { ID, INDEX } from '../segment/metadata-fields.js';
import { NumberKey, type Precision } from './number-key.js';
import { docKey, scoreKey, textKey } from './plain-keys.js';
import type { SortKey } from './sort-key.js';
import { TermKey } from './term-key.js';

export function resolveKey(spec: SortSpec, context: QueryContext): SortKey {
  switch (spec.field) {
    case '_score':
      return scoreKey(spec.descending);
    case '_doc':
      return docKey(spec.descending);
    case ID:
      return textKey(spec.descending, ({ segment }, doc) => segment.stored().document(doc).id);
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

function fieldKey(field: FieldType, spec: SortSpec, { shard: { nowMs } }: QueryContext): SortKey {
  const { name, type, numbers, terms } = field;
  const missing = spec.missing === '_first' || spec.missing === '_last' ? undefined : spec.missing;
  if (field.hasColumn && numbers !== undefined) {
    const precision: Precision =
      numbers.kind !== 'real' ? 'whole' : type.endsWith('float') && type !== 'scaled_float' ? 'single' : 'double';
    return new NumberKey(name, spec, precision, missing === undefined ? undefined : numbers.parse(missing, { nowMs }));
  }
  if (field.hasColumn && terms !== undefined) {
    const term = missing === undefined ? undefined : terms.exact(missing);
    if (term === undefined || term instanceof Uint8Array)
      return new TermKey(name, spec, (bytes) => terms.display(bytes), term);
    throw illegalArgument(`[missing] must be one value, not [${missing}]`);
  }
  throw illegalArgument(
    type === 'text'
      ? `Text fields are not optimised for operations that require per-document field data like aggregations and sorting, so these operations are disabled by default. Please use a keyword field instead of [${name}].`
      : `Can't load fielddata on [${name}] because fielddata is unsupported on fields of type [${type}]. Use doc values instead.`,
  );
}
