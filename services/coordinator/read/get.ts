import type { IndexState, ShardGroup, ShardId } from '#proto/internal/state.js';
import { Document, type GetItem, type GetRequest, type GetResponse } from '#proto/v1/documents.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import { answersTo } from '#shared/cluster/mapping-types.js';
import { shardFor } from '#shared/cluster/routing.js';
import { shardIdOf } from '#shared/cluster/shards.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import type { Call } from '#shared/rpc/service.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import { checkDocumentCount } from '#shared/runtime/reply-budget.js';
import type { CoordinatorContext } from '../context.js';
import { requiresRouting, routingMissing, routingThrough } from '../document-routing.js';
import { singleIndexOf } from '../names/single-index.js';
import { awaitFirstState } from '../readiness.js';
import { parsePreference, type Preference } from './preference.js';
import { checkSatisfiable, type ShardReader } from './shard-reader.js';

const CONCURRENT_SHARDS_MAX = 64;

export async function getDocuments(
  context: CoordinatorContext,
  reader: ShardReader,
  request: GetRequest,
  call: Call | undefined,
): Promise<GetResponse> {
  const { view } = context;
  const { realtime = true, refresh } = request;
  const items = [...request.items];
  validate(items);
  if (view.state.version === 0) await awaitFirstState(view);
  const preference = parsePreference(request.preference, view);

  const documents = new Array<Document>(items.length);
  const batches = new Map<ShardGroup, { shard: ShardId; slots: number[] }>();
  items.forEach((item, slot) => {
    try {
      call?.access?.requireOn('read', [resolveDateMath(item.index, context.runtime.clock.now())]);
      const { index, group, shard, routing } = locate(context, item, preference);
      if (!answersTo(index, item.type)) {
        documents[slot] = Document.create({ index: index.name, id: item.id, found: false });
        return;
      }
      if (shard.index !== item.index) items[slot] = { ...item, index: shard.index, routing };
      const batch = batches.get(group) ?? { shard, slots: [] };
      batches.set(group, batch);
      batch.slots.push(slot);
    } catch (error) {
      documents[slot] = failed(item, error);
    }
  });

  const budget = reader.newBudget();
  await boundedMap([...batches.values()], CONCURRENT_SHARDS_MAX, async ({ shard, slots }) => {
    const wanted = slots.map((slot) => items[slot]);
    const answer = await reader.read(shard, preference, call, (data, target) =>
      data.get({ target, items: wanted, realtime, refresh }, call),
    );
    slots.forEach((slot, place) => {
      documents[slot] = 'error' in answer ? failed(items[slot], answer.error) : answer.value.documents[place];
      budget.take(documents[slot].source?.length ?? 0);
    });
  });
  return { documents };
}

function validate(items: readonly GetItem[]): void {
  if (items.length === 0) throw validationFailed('no documents to get');
  checkDocumentCount(items.length);
  items.forEach(({ index, id }, slot) => {
    if (index === '' || id === '')
      throw validationFailed(`${index === '' ? 'index' : 'id'} is missing for doc ${slot}`);
  });
}

export interface Location {
  readonly index: IndexState;
  readonly group: ShardGroup;
  readonly shard: ShardId;
  readonly routing: string | undefined;
  /** That of the alias that the item names. A get takes no heed of it. */
  readonly filter: string | undefined;
}

export function locate(context: CoordinatorContext, item: GetItem, preference: Preference): Location {
  const { index, name } = singleIndexOf(context, item.index);
  checkBlocks(context.view.state, index, 'read');
  const routing = routingThrough(index, name, item.routing);
  if (routing === undefined && requiresRouting(index)) throw routingMissing(index, item.id);

  const shard = shardIdOf(index, shardFor(index, item.id, routing));
  if (preference.shards?.has(shard.shard) === false) {
    throw illegalArgument(`[${item.id}] belongs to shard [${shard.shard}], which the preference leaves out`);
  }
  const group = index.shards[shard.shard];
  checkSatisfiable(preference, group, shard);
  return { index, group, shard, routing, filter: index.aliases.get(name)?.filter || undefined };
}

function failed({ index, id }: GetItem, error: unknown): Document {
  return Document.create({ index, id, failure: toFailure(error) });
}
