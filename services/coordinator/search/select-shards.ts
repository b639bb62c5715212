import type { ClusterState, IndexState, ShardId } from '#proto/internal/state.js';
import type { SearchRequest } from '#proto/v1/search.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { resolveIndices } from '#shared/cluster/index-names.js';
import { shardsForRouting } from '#shared/cluster/routing.js';
import { shardIdOf } from '#shared/cluster/shards.js';
import type { Preference } from '../read/preference.js';
import { checkSatisfiable } from '../read/shard-reader.js';

/** In the order that breaks ties between hits: by shard number, then by index name, as in Elasticsearch. */
export function selectShards(
  state: ClusterState,
  request: Pick<SearchRequest, 'indices' | 'routing'>,
  preference: Preference,
): ShardId[] {
  const shards: ShardId[] = [];
  for (const index of resolveIndices(state, request.indices)) {
    checkBlocks(state, index, 'read');
    for (const number of routedShards(index, request.routing)) {
      if (preference.shards?.has(number) === false) continue;
      const shard = shardIdOf(index, number);
      checkSatisfiable(preference, index.shards[number], shard);
      shards.push(shard);
    }
  }
  return shards.sort((a, b) => a.shard - b.shard || (a.index < b.index ? -1 : 1));
}

function routedShards(index: IndexState, routing: readonly string[]): Iterable<number> {
  if (routing.length === 0) return index.shards.keys();
  return new Set(routing.flatMap((value) => shardsForRouting(index, value)));
}
