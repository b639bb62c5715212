// A search's own `knn` section. Each entry is a `knn` query whose scores add to those of the search's query.
import { parsingError } from '#shared/errors/common.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { readNeighbourCount } from './knn-query.js';

const ENTRIES_MAX = 32;

export interface KnnSearch extends JsonObject {
  readonly k: number;
}

/** Without a `k`, an entry looks for as many neighbours as the search wants hits. */
export function readKnnSearches(entries: readonly Json[], size: number): KnnSearch[] {
  if (entries.length > ENTRIES_MAX) throw parsingError(`[knn] takes at most [${ENTRIES_MAX}] searches`);
  return entries.map((entry) => {
    if (!isObject(entry)) throw parsingError('[knn] must be an object or an array of objects');
    return { ...entry, k: readNeighbourCount(new ObjectReader('knn', { k: Math.max(1, size), ...entry })) };
  });
}

export function withKnn(query: Json | undefined, searches: readonly KnnSearch[]): Json | undefined {
  if (searches.length === 0) return query;
  return { bool: { should: [...(query === undefined ? [] : [query]), ...searches.map((knn) => ({ knn }))] } };
}
