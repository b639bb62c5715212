import type { ClusterState, IndexState, ShardId } from '#proto/internal/state.js';
import type { Failure } from '#proto/v1/common.js';
import type { WriteItem } from '#proto/v1/documents.js';
import { shardFor } from '#shared/cluster/routing.js';
import { shardIdOf } from '#shared/cluster/shards.js';
import { toFailure } from '#shared/errors/error.js';
import { requiresRouting, routingMissing } from '../document-routing.js';
import type { Bulk } from './bulk.js';
import { type Destination, destinationOf } from './destination.js';
import type { IdGenerator } from './id-generator.js';

/** Roughly what an item and its result take besides the source. */
const ITEM_OVERHEAD_BYTES = 300;
const PIECE_BYTES = 8 << 20;

/** The items of a bulk that go to one shard, in their order. */
export interface ShardBatch {
  readonly shard: ShardId;
  readonly items: WriteItem[];
  /** Where each item stands in the bulk. */
  readonly slots: number[];
  freshIds: boolean;
}

/** Where one name leads. Names that lead to one index share its batches, which keeps their items in order. */
interface Route extends Destination {
  readonly needsRouting: boolean;
  readonly batches: (ShardBatch | undefined)[];
}

/** Gives each pending item an id and a shard, or fails it. */
export function groupByShard(bulk: Bulk, state: ClusterState, ids: IdGenerator): ShardBatch[] {
  const routes = new Map<string, Route | Failure>();
  const batchesByIndex = new Map<IndexState, Route['batches']>();
  const batches: ShardBatch[] = [];

  bulk.forEachPending((given, slot) => {
    let route = routes.get(given.index);
    if (route === undefined) routes.set(given.index, (route = routeOf(state, given.index, batchesByIndex)));
    if (!('batches' in route)) return bulk.fail(slot, route);

    const { index, adapt } = route;
    const id = given.id ?? ids.next();
    let item = given.id === undefined ? { ...given, id } : given;
    try {
      if (adapt !== undefined) item = adapt(item);
      bulk.items[slot] = item;
      if (route.needsRouting && item.routing === undefined) throw routingMissing(index, id);
    } catch (error) {
      return bulk.fail(slot, toFailure(error));
    }

    const shard = shardFor(index, id, item.routing);
    let batch = route.batches[shard];
    if (batch === undefined) {
      batch = route.batches[shard] = { shard: shardIdOf(index, shard), items: [], slots: [], freshIds: true };
      batches.push(batch);
    }
    batch.items.push(item);
    batch.slots.push(slot);
    batch.freshIds &&= given.id === undefined;
  });
  return batches;
}

export function sizeOf({ source, update }: WriteItem): number {
  return ITEM_OVERHEAD_BYTES + source.length + (update?.upsert?.length ?? 0) + (update?.script?.length ?? 0);
}

/** Cuts a batch into consecutive ones. Only a single item makes one larger than `PIECE_BYTES`. */
export function piecesOf(batch: ShardBatch): ShardBatch[] {
  const { items, slots } = batch;
  const starts = [0];
  let bytes = 0;
  for (let i = 0; i < items.length; i++) {
    const size = sizeOf(items[i]);
    if (bytes > 0 && bytes + size > PIECE_BYTES) {
      starts.push(i);
      bytes = 0;
    }
    bytes += size;
  }
  if (starts.length === 1) return [batch];
  return starts.map((start, i) => ({
    ...batch,
    items: items.slice(start, starts[i + 1]),
    slots: slots.slice(start, starts[i + 1]),
  }));
}

function routeOf(state: ClusterState, name: string, shared: Map<IndexState, Route['batches']>): Route | Failure {
  try {
    const { index, adapt } = destinationOf(state, name);
    const batches = shared.get(index) ?? [];
    shared.set(index, batches);
    return { index, adapt, needsRouting: requiresRouting(index), batches };
  } catch (error) {
    return toFailure(error);
  }
}
