// How requests of Elasticsearch 5 and 6 spell a mapping type.
import { ANY_TYPE } from '#shared/cluster/mapping-types.js';
import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import type { RestRequest } from '../route.js';

const MAPPING_KEY = /^(?:_|properties$|runtime$|dynamic(?:_templates|_date_formats)?$|(?:date|numeric)_detection$)/;

export function warnOfTypes(request: RestRequest): void {
  request.warn('[types removal] Mapping types are deprecated. Leave the type out, or write _doc in a document path.');
}

/** What starts with an underscore is the name of an API. */
export function isTypeName(name: string): boolean {
  return name === ANY_TYPE || !name.startsWith('_');
}

/** The type in the path of a mapping API. The router takes `/:index/_doc/_mapping` for a path of its own. */
export function readMappingType({ params, path }: RestRequest): string | undefined {
  return params.string('type') ?? (path.includes(`/${ANY_TYPE}/`) ? ANY_TYPE : undefined);
}

/** Takes `{ "tweet": { "properties": … } }` apart. A mapping that is under no type is left as it is. */
export function unwrapType(request: RestRequest, given: JsonObject): { type?: string; mapping: JsonObject } {
  // The mapping itself shows whether it is under a type, so either value is honoured.
  request.params.boolean('include_type_name');
  const names = Object.keys(given);
  const isTyped = names.every((name) => (name === ANY_TYPE || !MAPPING_KEY.test(name)) && isMapping(given[name]));
  if (names.length === 0 || !isTyped) return { mapping: given };
  if (names.length > 1) {
    throw illegalArgument(
      `an index cannot have more than 1 type: [${names.join(', ')}]. Give each an index of its own`,
    );
  }
  warnOfTypes(request);
  return { type: names[0], mapping: given[names[0]] as JsonObject };
}

/** Tells a type from a misspelt `properties`, and from a field that should be under it. */
function isMapping(value: Json | undefined): boolean {
  if (!isObject(value)) return false;
  const keys = Object.keys(value);
  return keys.length === 0 || keys.some((key) => MAPPING_KEY.test(key));
}
