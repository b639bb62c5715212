import type { ClusterState, IndexState, ShardId } from '#proto/internal/state.js';
import type { Failure } from '#proto/v1/common.js';
import type { WriteItem } from '#proto/v1/documents.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { shardFor } from '#shared/cluster/routing.js';
import { shardIdOf } from '#shared/cluster/shards.js';
import { indexNotFound } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import { requiresRouting, routingMissing } from '../document-routing.js';
import type { Bulk } from './bulk.js';
import type { IdGenerator } from './id-generator.js';

/** The items of a bulk that go to one shard, in their order. */
export interface ShardBatch {
  readonly shard: ShardId;
  readonly items: WriteItem[];
  /** Where each item stands in the bulk. */
  readonly slots: number[];
  freshIds: boolean;
}

interface Destination {
  readonly index: IndexState;
  readonly needsRouting: boolean;
  readonly batches: (ShardBatch | undefined)[];
}

/** Gives each pending item an id and a shard, or fails it. */
export function groupByShard(bulk: Bulk, state: ClusterState, ids: IdGenerator): ShardBatch[] {
  const destinations = new Map<string, Destination | Failure>();
  const batches: ShardBatch[] = [];

  bulk.forEachPending((given, slot) => {
    let destination = destinations.get(given.index);
    if (destination === undefined) destinations.set(given.index, (destination = destinationOf(state, given.index)));
    if (!('batches' in destination)) return bulk.fail(slot, destination);

    const { index } = destination;
    const id = given.id ?? ids.next();
    const item = (bulk.items[slot] = given.id === undefined ? { ...given, id } : given);
    if (destination.needsRouting && item.routing === undefined) {
      return bulk.fail(slot, toFailure(routingMissing(index, id)));
    }

    const shard = shardFor(index, id, item.routing);
    let batch = destination.batches[shard];
    if (batch === undefined) {
      batch = destination.batches[shard] = { shard: shardIdOf(index, shard), items: [], slots: [], freshIds: true };
      batches.push(batch);
    }
    batch.items.push(item);
    batch.slots.push(slot);
    batch.freshIds &&= given.id === undefined;
  });
  return batches;
}

function destinationOf(state: ClusterState, name: string): Destination | Failure {
  try {
    const index = state.indices.get(name);
    if (index === undefined) throw indexNotFound(name);
    checkBlocks(state, index, 'write');
    return { index, needsRouting: requiresRouting(index), batches: [] };
  } catch (error) {
    return toFailure(error);
  }
}
