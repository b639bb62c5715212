import type { JsonObject } from '#shared/json/json.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { ID, INDEX } from '../segment/metadata-fields.js';
import type { FieldType } from './field-type.js';
import type { Mapping } from './mapping.js';
import { isVectorField } from './types/dense-vector.js';
import { isRangeField } from './types/ranges/range.js';
import { isFeature } from './types/rank-feature.js';

/** What `_field_caps` says of a field in one index. */
export interface Capabilities {
  readonly type: string;
  readonly searchable: boolean;
  readonly aggregatable: boolean;
  readonly meta: JsonObject;
}

const METADATA_NAMES = ['_id', '_ignored', '_index', '_routing', '_seq_no', '_version'];
/** Types that behave as another does, and are reported as that. */
const FAMILIES = new Map([
  ['constant_keyword', 'keyword'],
  ['token_count', 'integer'],
]);

/** By name, for the fields that match a pattern and the objects around them. */
export function capabilitiesOf(mapping: Mapping, patterns: readonly string[]): Map<string, Capabilities> {
  const { names } = mapping;
  const found = new Map<string, Capabilities>();
  for (const pattern of patterns) {
    for (const name of [...names.matching(pattern), ...METADATA_NAMES.filter(wildcardMatcher(pattern))]) {
      found.set(name, ofField(mapping.field(name)!, name, mapping));
      for (let end = name.indexOf('.'); end >= 0; end = name.indexOf('.', end + 1)) {
        const node = names.nodes.get(name.slice(0, end));
        if (node?.kind !== 'object') continue;
        found.set(node.path, {
          type: node.nested ? 'nested' : 'object',
          searchable: false,
          aggregatable: false,
          meta: {},
        });
      }
    }
  }
  return found;
}

function ofField(field: FieldType, name: string, { names }: Mapping): Capabilities {
  const parameter = (key: string): unknown => names.definitionOf(name)?.parameters.get(key)?.value;
  const hasValues = isRangeField(field)
    ? field.ends !== undefined
    : field.hasColumn && (field.searchable || field.terms !== undefined);
  return {
    type: FAMILIES.get(field.type) ?? field.type,
    // As in Elasticsearch, it means "indexed", though a column can be searched too.
    searchable: (field.searchable || isVectorField(field) || isFeature(field)) && parameter('index') !== false,
    aggregatable: hasValues || parameter('fielddata') === true || name === ID || name === INDEX,
    meta: (parameter('meta') ?? {}) as JsonObject,
  };
}
