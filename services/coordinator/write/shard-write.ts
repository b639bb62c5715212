import { DataServiceDefinition, type ShardWriteRequest, type ShardWriteResponse } from '#proto/internal/data.js';
import type { ClusterState, Node, ShardGroup, ShardId } from '#proto/internal/state.js';
import type { RefreshPolicy } from '#proto/v1/documents.js';
import { hasActiveCopies } from '#shared/cluster/health.js';
import { groupOf, isActive, primaryOf } from '#shared/cluster/shards.js';
import { indexSettings } from '#shared/cluster/state.js';
import { indexNotFound, shardNotAvailable } from '#shared/errors/common.js';
import { hasType, PleiadError } from '#shared/errors/error.js';
import { isTransportFailure } from '#shared/rpc/transport.js';
import { replicaSettings } from '#shared/settings/index-settings.js';
import { backOffMs } from '../back-off.js';
import type { CoordinatorContext } from '../context.js';
import type { ShardBatch } from './shard-batches.js';

/** Shards remember a request id for five minutes. A retry after that could be applied twice. */
export const RETRY_MS_MAX = 4 * 60_000;

export interface WriteOptions {
  readonly refresh: RefreshPolicy;
  /** If undefined, the index's setting holds. */
  readonly activeCopies: number | 'all' | undefined;
  /** Until when, on `clock.elapsed()`, a shard that is not available is waited for. */
  readonly deadlineMs: number;
}

/** Sends a batch to its primary, again and again under one request id until some primary answers. */
export async function writeToShard(
  context: CoordinatorContext,
  { shard, items, freshIds }: ShardBatch,
  { refresh, activeCopies, deadlineMs }: WriteOptions,
): Promise<ShardWriteResponse> {
  const { runtime, view } = context;
  const requestId = runtime.random.uuid();
  const startMs = runtime.clock.elapsed();
  let wasSent = false;

  for (let attempt = 0; ; attempt++) {
    const { state } = view;
    try {
      const node = readyPrimary(state, shard, activeCopies);
      const target = { shard, stateVersion: state.version };
      // Once the ids have been sent anywhere, they may have been written.
      const request = { target, requestId, items, freshIds: freshIds && !wasSent, refresh };
      wasSent = true;
      return await sendWhilePrimary(context, node, shard, request);
    } catch (error) {
      if (!isWorthRetrying(error)) throw error;
      const remainingMs = deadlineMs - runtime.clock.elapsed();
      if (remainingMs > 0) await view.until((next) => next !== state, Math.min(remainingMs, backOffMs(attempt)));
      // Measured after the wait, in which this process may have been frozen.
      if (remainingMs <= 0 || runtime.clock.elapsed() - startMs > RETRY_MS_MAX) throw gaveUp(shard, error, wasSent);
    }
  }
}

function readyPrimary(state: ClusterState, shard: ShardId, activeCopies: WriteOptions['activeCopies']): Node {
  const index = state.indices.get(shard.index);
  const group = groupOf(state, shard);
  if (index === undefined || group === undefined) throw indexNotFound(shard.index);
  const node = primaryNodeOf(state, group);
  if (node === undefined) throw shardNotAvailable('primary shard is not active');

  const wanted = activeCopies ?? indexSettings(index).get(replicaSettings.waitForActiveShards);
  if (hasActiveCopies(group, wanted)) return node;
  const active = group.copies.filter(isActive).length;
  throw shardNotAvailable(`Not enough active copies to meet shard count of [${wanted}] (have ${active})`);
}

function primaryNodeOf(state: ClusterState, group: ShardGroup): Node | undefined {
  const primary = primaryOf(group);
  return isActive(primary) ? state.nodes.get(primary.nodeId) : undefined;
}

/** Stops waiting as soon as the state shows that the node is primary no more, for it may be frozen. */
function sendWhilePrimary(
  { transport, view }: CoordinatorContext,
  node: Node,
  shard: ShardId,
  request: ShardWriteRequest,
): Promise<ShardWriteResponse> {
  const term = groupOf(view.state, shard)?.primaryTerm;
  return new Promise((resolve, reject) => {
    const answer = transport
      .connect(DataServiceDefinition, node.transportAddress)
      .write(request, { timeoutMs: RETRY_MS_MAX });
    const unsubscribe = view.subscribe(() => {
      const group = groupOf(view.state, shard);
      if (group !== undefined && group.primaryTerm === term && isActive(primaryOf(group))) return;
      unsubscribe();
      reject(shardNotAvailable(`the primary on [${node.name}] was lost before it answered`));
    });
    answer.then(resolve, reject).finally(unsubscribe);
  });
}

function isWorthRetrying(error: unknown): error is PleiadError {
  return isTransportFailure(error) || hasType(error, 'shard_not_available_exception', 'stale_primary_exception');
}

function gaveUp({ index, shard }: ShardId, last: PleiadError, wasSent: boolean): PleiadError {
  const outcome = wasSent ? 'may or may not have been applied' : 'was not applied';
  const reason = `[${index}][${shard}] ${last.message}. The write timed out, and ${outcome}`;
  return new PleiadError(503, 'unavailable_shards_exception', reason);
}
