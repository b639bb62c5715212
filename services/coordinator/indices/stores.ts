import { DataServiceDefinition, type StoredCopy } from '#proto/internal/data.js';
import type { ShardGroup } from '#proto/internal/state.js';
import {
  type ShardStore,
  type ShardStores,
  type ShardStoresRequest,
  type ShardStoresResponse,
  StoreUse,
} from '#proto/v1/indices.js';
import { shardHealth } from '#shared/cluster/health.js';
import { nodesWithRole } from '#shared/cluster/state.js';
import { illegalArgument } from '#shared/errors/common.js';
import { askNodes, REPORT_TIMEOUT_MS } from '../cluster/ask-nodes.js';
import type { CoordinatorContext } from '../context.js';
import { awaitFirstState } from '../readiness.js';
import { selectIndices } from './select.js';

const STATUSES = ['green', 'yellow', 'red'];

export async function listStores(
  { transport, view }: CoordinatorContext,
  request: ShardStoresRequest,
): Promise<ShardStoresResponse> {
  const statuses = wantedStatuses(request.statuses);
  await awaitFirstState(view);
  const { state } = view;
  const indices = selectIndices(state, request.indices, 'metadata_read', { expandWildcards: ['open', 'closed'] });
  const indexUuids = indices.map((index) => index.uuid);
  const { answers, failures } = await askNodes(nodesWithRole(state, 'data'), async (node) => {
    const data = transport.connect(DataServiceDefinition, node.transportAddress);
    const { copies } = await data.listStores({ indexUuids }, { timeoutMs: REPORT_TIMEOUT_MS });
    return new Map(copies.map((stored) => [`${stored.indexUuid}/${stored.shard}`, stored]));
  });

  const shards: ShardStores[] = [];
  for (const index of indices) {
    for (const [shard, group] of index.shards.entries()) {
      if (!statuses.includes(shardHealth(group).status)) continue;
      const stores = [...answers].flatMap(([nodeId, onDisk]) => {
        const stored = onDisk.get(`${index.uuid}/${shard}`);
        return stored === undefined ? [] : describeStore(stored, nodeId, group);
      });
      shards.push({ index: index.name, shard, stores: stores.sort((a, b) => a.use - b.use) });
    }
  }
  return { shards, failures };
}

function wantedStatuses(given: readonly string[]): readonly string[] {
  const unknown = given.find((status) => status !== 'all' && !STATUSES.includes(status));
  if (unknown !== undefined) throw illegalArgument(`unknown cluster health status [${unknown}]`);
  if (given.length === 0) return ['yellow', 'red'];
  return given.includes('all') ? STATUSES : given;
}

function describeStore({ allocationId, damage }: StoredCopy, nodeId: string, group: ShardGroup): ShardStore {
  const assigned = group.copies.find((copy) => copy.nodeId === nodeId);
  if (assigned === undefined) return { nodeId, allocationId, damage, use: StoreUse.UNUSED };
  return { nodeId, allocationId, damage, use: assigned.primary ? StoreUse.PRIMARY : StoreUse.REPLICA };
}
