import type { ClusterState, ShardGroup, ShardId } from '#proto/internal/state.js';
import { Document, type GetItem, type GetRequest, type GetResponse } from '#proto/v1/documents.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { shardFor } from '#shared/cluster/routing.js';
import { shardIdOf } from '#shared/cluster/shards.js';
import { illegalArgument, indexNotFound, validationFailed } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import type { Call } from '#shared/rpc/service.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { CoordinatorContext } from '../context.js';
import { requiresRouting, routingMissing } from '../document-routing.js';
import { awaitFirstState } from '../readiness.js';
import { parsePreference, type Preference } from './preference.js';
import { checkSatisfiable, type ShardReader } from './shard-reader.js';

const CONCURRENT_SHARDS_MAX = 64;

export async function getDocuments(
  { view }: CoordinatorContext,
  reader: ShardReader,
  request: GetRequest,
  call: Call | undefined,
): Promise<GetResponse> {
  const { items, realtime = true, refresh } = request;
  validate(items);
  if (view.state.version === 0) await awaitFirstState(view);
  const preference = parsePreference(request.preference, view);

  const documents = new Array<Document>(items.length);
  const batches = new Map<ShardGroup, { shard: ShardId; slots: number[] }>();
  items.forEach((item, slot) => {
    try {
      const { group, shard } = locate(view.state, item, preference);
      const batch = batches.get(group) ?? { shard, slots: [] };
      batches.set(group, batch);
      batch.slots.push(slot);
    } catch (error) {
      documents[slot] = failed(item, error);
    }
  });

  await boundedMap([...batches.values()], CONCURRENT_SHARDS_MAX, async ({ shard, slots }) => {
    const wanted = slots.map((slot) => items[slot]);
    const answer = await reader.read(shard, preference, call, (data, target) =>
      data.get({ target, items: wanted, realtime, refresh }, call),
    );
    slots.forEach((slot, place) => {
      documents[slot] = 'error' in answer ? failed(items[slot], answer.error) : answer.value.documents[place];
    });
  });
  return { documents };
}

function validate(items: readonly GetItem[]): void {
  if (items.length === 0) throw validationFailed('no documents to get');
  items.forEach(({ index, id }, slot) => {
    if (index === '' || id === '')
      throw validationFailed(`${index === '' ? 'index' : 'id'} is missing for doc ${slot}`);
  });
}

export function locate(
  state: ClusterState,
  item: GetItem,
  preference: Preference,
): { group: ShardGroup; shard: ShardId } {
  const index = state.indices.get(item.index);
  if (index === undefined) throw indexNotFound(item.index);
  checkBlocks(state, index, 'read');
  if (item.routing === undefined && requiresRouting(index)) throw routingMissing(index, item.id);

  const shard = shardIdOf(index, shardFor(index, item.id, item.routing));
  if (preference.shards?.has(shard.shard) === false) {
    throw illegalArgument(`[${item.id}] belongs to shard [${shard.shard}], which the preference leaves out`);
  }
  const group = index.shards[shard.shard];
  checkSatisfiable(preference, group, shard);
  return { group, shard };
}

function failed({ index, id }: GetItem, error: unknown): Document {
  return Document.create({ index, id, failure: toFailure(error) });
}
