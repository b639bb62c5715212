// A terms query may name a document to take its values from. They are put in before the query is parsed.
import type { GetItem } from '#proto/v1/documents.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';

interface Lookup {
  /** The body of the terms query, and the key in it that is to hold the values. */
  readonly query: JsonObject;
  readonly field: string;
  readonly path: string;
  readonly item: GetItem;
}

export function lookupsIn(json: Json | undefined): Lookup[] {
  if (Array.isArray(json)) return json.flatMap(lookupsIn);
  if (!isObject(json)) return [];
  return Object.entries(json).flatMap(([key, value]) => {
    // These hold the user's own data, whatever that looks like.
    if (key === 'params' || key === 'meta' || key === 'doc') return [];
    const own = key === 'terms' && isObject(value) ? lookupsOf(value) : [];
    return own.length > 0 ? own : lookupsIn(value);
  });
}

function lookupsOf(query: JsonObject): Lookup[] {
  return Object.entries(query).flatMap(([field, value]) => {
    if (!isObject(value) || value.path === undefined || (value.index ?? value.id) === undefined) return [];
    const options = new ObjectReader('terms lookup', value);
    const [index, id, path] = ['index', 'id', 'path'].map((key) => options.string(key) ?? options.missing(key));
    const source = { disabled: false, includes: [path], excludes: [] };
    const item = { index, id, routing: options.string('routing'), source, storedFields: [] };
    options.finish();
    return [{ query, field, path, item }];
  });
}
