// A terms query may take its values from a document. They are read once, here, so that every shard sees the same.
import type { GetItem, GetRequest, GetResponse } from '#proto/v1/documents.js';
import { illegalArgument } from '#shared/errors/common.js';
import { fromFailure } from '#shared/errors/error.js';
import { isObject, isScalar, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';

const LOOKUPS_MAX = 1024;

interface Lookup {
  /** The body of the terms query, and the key in it that is to hold the values. */
  readonly query: JsonObject;
  readonly field: string;
  readonly path: string;
  readonly item: GetItem;
}

/** Spares most searches a second parse. */
export function mayLookUpTerms(body: string): boolean {
  return body.includes('"path"') && body.includes('"terms"');
}

/** The body, with values in the place of each lookup. A document that is not there has none. */
export async function lookUpTerms(body: string, get: (request: GetRequest) => Promise<GetResponse>): Promise<string> {
  const json = parseExact(body);
  const lookups = lookupsIn(json);
  if (lookups.length === 0) return body;
  if (lookups.length > LOOKUPS_MAX) throw illegalArgument(`a search may have at most [${LOOKUPS_MAX}] terms lookups`);
  const { documents } = await get({ items: lookups.map(({ item }) => item), refresh: false });
  lookups.forEach(({ query, field, path }, i) => {
    const { failure, source } = documents[i];
    if (failure !== undefined) throw fromFailure(failure);
    query[field] = source === undefined ? [] : valuesAt(parseExact(source.toString()), path);
  });
  return stringify(json);
}

function lookupsIn(json: Json | undefined): Lookup[] {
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

/** A key may itself have dots. */
function valuesAt(json: Json | undefined, path: string): Json[] {
  if (Array.isArray(json)) return json.flatMap((item) => valuesAt(item, path));
  if (!isObject(json)) return path === '' && isScalar(json) ? [json] : [];
  return Object.entries(json).flatMap(([key, value]) =>
    path === key || path.startsWith(`${key}.`) ? valuesAt(value, path.slice(key.length + 1)) : [],
  );
}
