import type { SearchShardsRequest, SearchShardsResponse } from '#proto/v1/indices.js';
import { SearchRequest } from '#proto/v1/search.js';
import { resolveNames } from '#shared/cluster/names/index-names.js';
import { groupOf, isActive } from '#shared/cluster/shards.js';
import { freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import { parsePreference, type Preference } from '../read/preference.js';
import { selectShards } from '../search/select-shards.js';
import { filterThrough } from '../search/through-aliases.js';

export async function listSearchShards(
  context: CoordinatorContext,
  { indices: selector, routing, preference: text, freshness }: SearchShardsRequest,
): Promise<SearchShardsResponse> {
  const state = await freshState(context, freshness);
  const indices = selector && { ...selector, ignoreUnavailable: selector.ignoreUnavailable ?? true };
  const preference = parsePreference(text, context.view);
  const shards = selectShards(state, SearchRequest.create({ indices, routing }), preference).map(
    ({ shard: shardId }) => {
      const holders = (groupOf(state, shardId)?.copies ?? []).filter(isActive).map((copy) => copy.nodeId);
      return { index: shardId.index, shard: shardId.shard, nodeIds: preferredFirst(holders, preference) };
    },
  );
  const searched = [...resolveNames(state, indices, { forbidClosed: true })].map(([index, names]) => ({
    name: index.name,
    aliases: [...new Set(names)].filter((name) => index.aliases.has(name)).sort(),
    filter: filterThrough(index, names),
  }));
  return { shards, indices: searched };
}

function preferredFirst(holders: string[], { nodeIds, isExclusive }: Preference): string[] {
  const preferred = holders.filter((nodeId) => nodeIds?.has(nodeId));
  return isExclusive ? preferred : [...new Set([...preferred, ...holders])];
}
