import { illegalArgument } from '../errors/common.js';
import { isObject, isScalar, type Json, type JsonObject } from '../json/json.js';
import { parseExact } from '../json/parse.js';
import type { SettingValue } from './setting.js';

/** New values by dotted name. Null puts a setting back to its default. */
export type SettingChanges = Map<string, SettingValue | null>;

const DEPTH_MAX = 32;

/** The settings in a request's JSON, which may be empty. */
export function readSettings(json: string): SettingChanges {
  return json === '' ? new Map() : flatten(parseExact(json));
}

/** `{"a": {"b": 1}}` and `{"a.b": "1"}` are the same settings. */
export function flatten(json: Json): SettingChanges {
  if (!isObject(json)) throw illegalArgument('settings must be an object');
  const flat: SettingChanges = new Map();
  const visit = (object: JsonObject, prefix: string, depth: number): void => {
    if (depth > DEPTH_MAX) throw illegalArgument(`setting [${prefix}] is nested too deeply`);
    for (const [name, value] of Object.entries(object)) {
      const key = prefix + name;
      if (isObject(value)) visit(value, `${key}.`, depth + 1);
      else if (flat.has(key)) throw illegalArgument(`duplicate settings key [${key}]`);
      else if (value !== undefined) flat.set(key, toValue(key, value));
    }
  };
  visit(json, '', 0);
  return flat;
}

function toValue(key: string, value: Exclude<Json, JsonObject>): SettingValue | null {
  if (value === null) return null;
  if (!Array.isArray(value)) return value.toString();
  return value.map((item) => {
    if (!isScalar(item)) throw illegalArgument(`the list in setting [${key}] must hold only plain values`);
    return item.toString();
  });
}

/** The reverse of `flatten`. Where `a` has a value of its own, `a.b` keeps its dotted name beside it. */
export function nest(values: ReadonlyMap<string, SettingValue | null>): JsonObject {
  const root = emptyObject();
  for (const [key, value] of [...values].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const path = key.split('.');
    let parent = root;
    while (path.length > 1) {
      const child = (parent[path[0]] ??= emptyObject());
      if (!isObject(child)) break;
      parent = child;
      path.shift();
    }
    parent[path.join('.')] = value === null || typeof value === 'string' ? value : [...value];
  }
  return root;
}

/** Has no prototype, so that `__proto__` and `constructor` are names like any other. */
function emptyObject(): JsonObject {
  return Object.create(null) as JsonObject;
}
