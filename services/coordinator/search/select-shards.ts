import type { ClusterState, IndexState, ShardId } from '#proto/internal/state.js';
import type { SearchRequest } from '#proto/v1/search.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { resolveNames } from '#shared/cluster/names/index-names.js';
import { refuseRemoteNames } from '#shared/cluster/names/remote-names.js';
import { shardsForRouting } from '#shared/cluster/routing.js';
import { shardIdOf } from '#shared/cluster/shards.js';
import type { Preference } from '../read/preference.js';
import { checkSatisfiable } from '../read/shard-reader.js';
import { filterThrough, searchRoutingThrough } from './through-aliases.js';

export interface SelectedShard {
  readonly shard: ShardId;
  /** What the aliases that led to it let through: a query, as JSON. */
  readonly filter?: string;
}

/** In the order that breaks ties between hits: by shard number, then by index name, as in Elasticsearch. */
export function selectShards(
  state: ClusterState,
  request: Pick<SearchRequest, 'indices' | 'routing'>,
  preference: Preference,
): SelectedShard[] {
  refuseRemoteNames(request.indices, 'this API');
  const selected: SelectedShard[] = [];
  for (const [index, names] of resolveNames(state, request.indices, { forbidClosed: true })) {
    checkBlocks(state, index, 'read');
    const filter = filterThrough(index, names);
    for (const number of routedShards(index, searchRoutingThrough(index, names, request.routing))) {
      if (preference.shards?.has(number) === false) continue;
      const shard = shardIdOf(index, number);
      checkSatisfiable(preference, index.shards[number], shard);
      selected.push({ shard, filter });
    }
  }
  return selected.sort(({ shard: a }, { shard: b }) => a.shard - b.shard || (a.index < b.index ? -1 : 1));
}

function routedShards(index: IndexState, routing: readonly string[] | undefined): Iterable<number> {
  if (routing === undefined) return index.shards.keys();
  return new Set(routing.flatMap((value) => shardsForRouting(index, value)));
}
