// A terms query may take its values from a document. They are read once, here, so that every shard sees the same.
import type { GetRequest, GetResponse } from '#proto/v1/documents.js';
import { lookupsIn } from '#shared/engine/query/term-level/terms-lookup.js';
import { illegalArgument } from '#shared/errors/common.js';
import { fromFailure } from '#shared/errors/error.js';
import { isObject, isScalar, type Json } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';

const LOOKUPS_MAX = 1024;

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

/** A key may itself have dots. */
function valuesAt(json: Json | undefined, path: string): Json[] {
  if (Array.isArray(json)) return json.flatMap((item) => valuesAt(item, path));
  if (!isObject(json)) return path === '' && isScalar(json) ? [json] : [];
  return Object.entries(json).flatMap(([key, value]) =>
    path === key || path.startsWith(`${key}.`) ? valuesAt(value, path.slice(key.length + 1)) : [],
  );
}
