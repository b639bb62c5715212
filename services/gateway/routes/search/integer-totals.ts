import { isObject, type Json } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';

/** Applies `rest_total_hits_as_int` to the lists of hits within aggregations or inner hits, which come printed. */
export function withIntegerTotals(json: string): string {
  if (!json.includes('"max_score"')) return json;
  const results = parseExact(json);
  flattenEach(results);
  return stringify(results);
}

/** It passes over the hits' sources, which may hold anything. */
function flattenEach(results: Json | undefined): void {
  if (Array.isArray(results)) return results.forEach(flattenEach);
  if (!isObject(results)) return;
  const list = results.hits;
  if (!isObject(list) || !isObject(list.total) || !Array.isArray(list.hits)) {
    return Object.values(results).forEach(flattenEach);
  }
  list.total = list.total.value;
  for (const hit of list.hits) if (isObject(hit)) flattenEach(hit.inner_hits);
}
