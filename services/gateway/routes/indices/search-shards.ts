import type { ClusterState } from '#proto/internal/state.js';
import type { SearchedIndex, SearchedShard } from '#proto/v1/indices.js';
import { parseExact } from '#shared/json/parse.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { renderNode } from '../../reports/node.js';
import { renderCopy } from '../../reports/routing.js';
import type { Route } from '../../route.js';

export const searchShards: Route = {
  endpoints: [
    'GET /_search_shards',
    'POST /_search_shards',
    'GET /:index/_search_shards',
    'POST /:index/_search_shards',
  ],
  prepare({ params }) {
    const request = {
      indices: readIndexSelector(params),
      routing: params.list('routing') ?? [],
      preference: params.string('preference'),
      freshness: readFreshness(params),
    };

    return async (backend, call) => {
      const { shards, indices } = await backend.indices.searchShards(request, call);
      const state = await freshState(backend, request.freshness, call);
      const holders = new Set(shards.flatMap((shard) => shard.nodeIds));
      const nodes = [...state.nodes.values()].filter((node) => holders.has(node.id));
      return {
        json: {
          nodes: Object.fromEntries(nodes.map((node) => [node.id, renderNode(node)])),
          indices: Object.fromEntries(indices.map((index) => [index.name, renderNames(index)])),
          shards: shards.map((shard) => renderCopies(shard, state)),
        },
      };
    };
  },
};

function renderNames({ aliases, filter }: SearchedIndex): object {
  return { aliases: aliases.length > 0 ? aliases : undefined, filter: filter && parseExact(filter) };
}

function renderCopies({ index, shard, nodeIds }: SearchedShard, state: ClusterState): object[] {
  const copies = state.indices.get(index)?.shards[shard]?.copies ?? [];
  return nodeIds
    .flatMap((nodeId) => copies.filter((copy) => copy.nodeId === nodeId))
    .map((copy) => renderCopy({ index, shard, copy }));
}
