import { isObject, type JsonObject } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';

export interface MappedField {
  /** The full dotted path. */
  readonly path: string;
  /** Its last part. */
  readonly name: string;
  readonly type: string;
  readonly definition: JsonObject;
}

/** An index's mapping as the cluster state holds it. */
export function decodeMapping(text: string): JsonObject {
  return parseJson(text || '{}') as JsonObject;
}

/** Every object, field and multi-field, parents first. */
export function fieldsOf(parent: JsonObject, prefix = ''): MappedField[] {
  const children = [parent.properties, parent.fields].filter(isObject).flatMap((group) => Object.entries(group));
  return children.flatMap(([name, definition]) => {
    if (!isObject(definition)) return [];
    const path = prefix + name;
    const type = typeof definition.type === 'string' ? definition.type : 'object';
    return [{ path, name, type, definition }, ...fieldsOf(definition, `${path}.`)];
  });
}
