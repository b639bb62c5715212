import type { ClusterState } from '#proto/internal/state.js';
import { type ShardStore, type ShardStores, StoreUse } from '#proto/v1/indices.js';
import { renderFailure } from '../../dialect/failure.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { renderNode } from '../../reports/node.js';
import { renderNodeFailure } from '../../reports/node-reports.js';
import { perIndex } from '../../reports/shard-groups.js';
import type { Route } from '../../route.js';

export const shardStores: Route = {
  endpoints: ['GET /_shard_stores', 'GET /:index/_shard_stores'],
  prepare({ params }) {
    const request = { indices: readIndexSelector(params), statuses: params.list('status') ?? [] };

    return async (backend, call) => {
      const { shards, failures } = await backend.indices.stores(request, call);
      return {
        json: {
          failures: failures.length > 0 ? failures.map(renderNodeFailure) : undefined,
          indices: perIndex(shards, (ofIndex) => renderIndex(ofIndex, backend.view.state)),
        },
      };
    };
  },
};

function renderIndex(shards: ShardStores[], state: ClusterState): object {
  const entries = shards.map(({ shard, stores }) => [shard, { stores: stores.map((one) => renderStore(one, state)) }]);
  return { shards: Object.fromEntries(entries) };
}

function renderStore({ nodeId, allocationId, use, damage }: ShardStore, state: ClusterState): object {
  const node = state.nodes.get(nodeId);
  return {
    [nodeId]: node === undefined ? {} : renderNode(node),
    allocation_id: allocationId || undefined,
    allocation: StoreUse[use].toLowerCase(),
    store_exception: damage && renderFailure(damage),
  };
}
