// more_like_this may name documents by id. They are read once, here, so that every shard sees the same.
import type { GetItem, GetRequest, GetResponse } from '#proto/v1/documents.js';
import { illegalArgument } from '#shared/errors/common.js';
import { fromFailure } from '#shared/errors/error.js';
import { asList, isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';

const DOCUMENTS_MAX = 1024;

/** Spares most searches a second parse. */
export function mayLikeDocuments(body: string): boolean {
  return body.includes('"more_like_this"');
}

/** The body, with a `doc` beside each `_id`. One without an `_index` comes from the first searched index that has it. */
export async function fetchLikedDocuments(
  body: string,
  searched: () => string[],
  get: (request: GetRequest) => Promise<GetResponse>,
): Promise<string> {
  const json = parseExact(body);
  const examples = examplesIn(json);
  const lookups = examples.flatMap((example) => itemsFor(example, searched).map((item) => ({ example, item })));
  if (lookups.length > DOCUMENTS_MAX) throw illegalArgument(`a search may like at most [${DOCUMENTS_MAX}] documents`);
  const items = lookups.map(({ item }) => item);
  const { documents } = items.length === 0 ? { documents: [] } : await get({ items, refresh: false });
  lookups.forEach(({ example }, i) => {
    const { failure, source } = documents[i];
    if (failure !== undefined) throw fromFailure(failure);
    example.doc ??= source && parseExact(source.toString());
  });
  for (const example of examples)
    Object.assign(example, { doc: example.doc ?? {}, routing: undefined, version: undefined });
  return stringify(json);
}

function examplesIn(json: Json | undefined): JsonObject[] {
  if (Array.isArray(json)) return json.flatMap(examplesIn);
  if (!isObject(json)) return [];
  return Object.entries(json).flatMap(([key, value]) => {
    // These hold the user's own data, whatever that looks like.
    if (key === 'params' || key === 'meta') return [];
    if (key !== 'more_like_this' || !isObject(value)) return examplesIn(value);
    return [...asList(value.like), ...asList(value.unlike)].filter(isObject).filter(({ doc }) => doc === undefined);
  });
}

function itemsFor(example: JsonObject, searched: () => string[]): GetItem[] {
  const reader = new ObjectReader('like', example);
  const id = reader.string('_id');
  if (id === undefined)
    throw illegalArgument('failed to parse More Like This item. neither [id] nor [doc] is specified!');
  const named = reader.string('_index');
  const item = {
    id,
    routing: reader.string('routing'),
    version: reader.integer('version'),
    source: undefined,
    storedFields: [],
  };
  return (named === undefined ? searched() : [named]).map((index) => ({ ...item, index }));
}
