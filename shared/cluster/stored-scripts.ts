import type { ClusterState } from '#proto/internal/state.js';
import type { StoredScript } from '#proto/v1/scripts.js';
import { illegalArgument } from '../errors/common.js';
import { PleiadError } from '../errors/error.js';
import { isObject, type Json, type JsonObject } from '../json/json.js';
import { parseExact } from '../json/parse.js';
import { stringify } from '../json/stringify.js';

const REFERENCE_KEYS = ['id', 'params'];
/** Bounds what a small request that names a large script many times can grow to. */
const REFERENCES_MAX = 256;

/** The source of a stored script, which must be in `lang`. */
export function sourceOf(id: string, script: StoredScript | undefined, lang: string): string {
  if (script === undefined) {
    throw new PleiadError(404, 'resource_not_found_exception', `unable to find script [${id}] in cluster state`);
  }
  if (script.lang !== lang) throw illegalArgument(`the stored script [${id}] is in [${script.lang}], not in [${lang}]`);
  return script.source;
}

export function mayNameScripts(body: string): boolean {
  return body.includes('script"') && body.includes('"id"');
}

/** Puts the source in place of each `{"id": ...}` in a search body, so that all shards run the same version. */
export function withStoredScripts(body: string, state: ClusterState): string {
  if (!mayNameScripts(body)) return body;
  const json = parseExact(body);
  const references = referencesIn(json);
  if (references.length > REFERENCES_MAX)
    throw illegalArgument(`a request names at most [${REFERENCES_MAX}] stored scripts`);
  for (const reference of references) resolve(reference, state);
  return references.length === 0 ? body : stringify(json);
}

/** Likewise, for the JSON of one script. */
export function withStoredScript(script: string, state: ClusterState): string {
  if (!script.includes('"id"')) return script;
  const json = parseExact(script);
  return isReference(json) ? stringify(resolve(json, state)) : script;
}

function referencesIn(json: Json | undefined): JsonObject[] {
  if (Array.isArray(json)) return json.flatMap(referencesIn);
  if (!isObject(json)) return [];
  return Object.entries(json).flatMap(([key, value]) => {
    if ((key === 'script' || key.endsWith('_script')) && isReference(value)) return [value];
    return key === 'params' || key === 'meta' ? [] : referencesIn(value);
  });
}

function isReference(json: Json | undefined): json is JsonObject {
  return isObject(json) && json.id !== undefined && Object.keys(json).every((key) => REFERENCE_KEYS.includes(key));
}

function resolve(reference: JsonObject, { scripts }: ClusterState): JsonObject {
  const id = String(reference.id);
  reference.source = sourceOf(id, scripts.get(id), 'painless');
  delete reference.id;
  return reference;
}
