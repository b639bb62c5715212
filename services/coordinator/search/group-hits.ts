// The inner hits of a collapsed search. A group's documents lie in any shard, so each group takes a search of its own.
import type { ClusterState } from '#proto/internal/state.js';
import type { Hit, SearchResponse } from '#proto/v1/search.js';
import { indexSettings } from '#shared/cluster/state.js';
import { encodeHit, encodeHitList } from '#shared/engine/fetch/hit-json.js';
import type { GroupHitsSpec, SearchSpec } from '#shared/engine/search/search-spec.js';
import { illegalArgument } from '#shared/errors/common.js';
import { asList, type Json, type JsonObject } from '#shared/json/json.js';
import { memberOf } from '#shared/json/members.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import { shardSettings } from '#shared/settings/shard-settings.js';
import { CONCURRENT_SHARDS_MAX, type Plan } from './plan.js';

export async function withGroupHits(
  state: ClusterState,
  plan: Pick<Plan, 'spec' | 'targets'>,
  hits: Hit[],
  search: (body: string) => Promise<SearchResponse>,
): Promise<Hit[]> {
  const { spec } = plan;
  if (spec.collapse === undefined) return hits;
  const { field, innerHits, concurrency } = spec.collapse;
  for (const inner of innerHits) checkWindow(state, plan, inner);
  return boundedMap(hits, Math.min(concurrency, CONCURRENT_SHARDS_MAX), async (hit) => {
    const [value = null] = asList(memberOf(parseExact(hit.fields ?? '{}') as JsonObject, field));
    const members = hit.innerHits === undefined || hit.innerHits === '{}' ? [] : [hit.innerHits.slice(1, -1)];
    for (const { name, body } of innerHits) {
      const found = await search(stringify({ ...body, ...groupSearch(spec, field, value) }));
      const list = encodeHitList(found.total?.value ?? 0, found.maxScore, found.hits.map(encodeHit));
      members.push(`${JSON.stringify(name)}:{"hits":${list}}`);
    }
    return { ...hit, innerHits: `{${members.join()}}` };
  });
}

function groupSearch({ query, postFilter, pit, timeoutMs }: SearchSpec, field: string, value: Json): JsonObject {
  const inGroup = value === null ? { must_not: { exists: { field } } } : { filter: { term: { [field]: value } } };
  return {
    query: { bool: { must: query, ...inGroup } },
    post_filter: postFilter,
    pit: pit && { id: pit.id },
    timeout: timeoutMs === undefined ? undefined : `${Math.ceil(timeoutMs)}ms`,
    track_total_hits: true,
  };
}

export function checkWindow(
  state: ClusterState,
  { targets }: Pick<Plan, 'targets'>,
  { name, window }: GroupHitsSpec,
): void {
  const setting = shardSettings.innerResultWindowMax;
  for (const { shard } of targets) {
    const index = state.indices.get(shard.index);
    const limit = index === undefined ? Infinity : indexSettings(index).get(setting);
    if (window <= limit) continue;
    throw illegalArgument(
      `Inner result window is too large, the inner hit definition's [${name}]'s from + size must be less than or ` +
        `equal to: [${limit}] but was [${window}]. This limit can be set by changing the [${setting.key}] index level setting.`,
    );
  }
}
