import type { Hit, SearchResponse } from '#proto/v1/search.js';
import type { SearchSpec } from '#shared/engine/search/search-spec.js';
import { withKnn } from '#shared/engine/vectors/knn-search.js';
import { asList, type Json, type JsonObject } from '#shared/json/json.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';

/**
 * A shard finds its own `k` nearest documents, and a search's `knn` means the nearest of all. So each is first run
 * alone. Returns the search's body with each `knn` narrowed to its winners, and moved into the query.
 */
export async function withNearestOfAll(
  body: string,
  spec: SearchSpec,
  search: (body: string) => Promise<SearchResponse>,
): Promise<string> {
  const json = parseExact(body) as JsonObject;
  const { pit, timeout } = json;
  const narrowed = [];
  for (const knn of spec.knn) {
    const alone = {
      query: { knn: { ...knn, boost: 1 } },
      size: knn.k,
      _source: false,
      track_total_hits: false,
      pit,
      timeout,
    };
    const { hits } = await search(stringify(alone));
    narrowed.push({ ...knn, filter: [...asList(knn.filter ?? undefined), anyOf(hits)] });
  }
  return stringify({ ...json, knn: undefined, query: withKnn(json.query ?? undefined, narrowed) });
}

function anyOf(hits: readonly Hit[]): Json {
  if (hits.length === 0) return { match_none: {} };
  const should = [...new Set(hits.map(({ index }) => index))].map((index) => {
    const values = hits.filter((hit) => hit.index === index).map(({ id }) => id ?? '');
    return { bool: { filter: [{ term: { _index: index } }, { ids: { values } }] } };
  });
  return { bool: { should } };
}
