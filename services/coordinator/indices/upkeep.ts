// Refresh, flush, force merge and the like: the same order to every copy of some indices.
import { DataServiceDefinition, type ShardTarget } from '#proto/internal/data.js';
import type { IndexState } from '#proto/internal/state.js';
import type { ShardCounts } from '#proto/v1/common.js';
import type { ClearCacheRequest, FlushRequest, ForceMergeRequest, RefreshRequest } from '#proto/v1/indices.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { validationFailed } from '#shared/errors/common.js';
import { hasType, toFailure } from '#shared/errors/error.js';
import type { Service } from '#shared/rpc/service.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { CoordinatorContext } from '../context.js';
import { awaitFirstState } from '../readiness.js';
import { copiesOf, selectIndices } from './select.js';
import { type CopyOutcome, countOutcomes } from './shard-counts.js';

const CONCURRENT_COPIES_MAX = 64;
const OPEN_ONLY = { forbidClosed: true };

type Order = (data: Service<typeof DataServiceDefinition>, target: ShardTarget) => Promise<unknown>;

export async function refresh(context: CoordinatorContext, request: RefreshRequest): Promise<ShardCounts> {
  await awaitFirstState(context.view);
  const indices = resolveIndices(context.view.state, request.indices, OPEN_ONLY);
  return orderCopies(context, indices, (data, target) => data.refresh(target));
}

export async function clearCache(context: CoordinatorContext, request: ClearCacheRequest): Promise<ShardCounts> {
  await awaitFirstState(context.view);
  const indices = selectIndices(context.view.state, request.indices, 'metadata_write', OPEN_ONLY);
  const { requests, segments } = request;
  return orderCopies(context, indices, (data, target) => data.clearCache({ target, requests, segments }));
}

export async function flush(context: CoordinatorContext, request: FlushRequest): Promise<ShardCounts> {
  const { force, skipIfOngoing } = request;
  if (force && skipIfOngoing) throw validationFailed('wait_if_ongoing must be true for a force flush');
  await awaitFirstState(context.view);
  const indices = resolveIndices(context.view.state, request.indices, OPEN_ONLY);
  return orderCopies(context, indices, (data, target) => data.flush({ target, force, skipIfOngoing }));
}

export async function forceMerge(context: CoordinatorContext, request: ForceMergeRequest): Promise<ShardCounts> {
  const { maxSegments, onlyExpungeDeletes, skipFlush } = request;
  if (maxSegments !== undefined && maxSegments < 1) throw validationFailed('max_num_segments must be at least 1');
  if (maxSegments !== undefined && onlyExpungeDeletes) {
    throw validationFailed('cannot set only_expunge_deletes and max_num_segments at the same time');
  }
  await awaitFirstState(context.view);
  const indices = selectIndices(context.view.state, request.indices, 'metadata_write', OPEN_ONLY);
  return orderCopies(context, indices, (data, target) =>
    data.forceMerge({ target, maxSegments, onlyExpungeDeletes, flush: !skipFlush }),
  );
}

/** Recovering copies get the order too: one that has caught up may serve the very next search. */
export async function orderCopies(
  context: CoordinatorContext,
  indices: IndexState[],
  order: Order,
): Promise<ShardCounts> {
  const { nodes, version } = context.view.state;
  const copies = copiesOf(indices);
  const outcomes = await boundedMap(copies, CONCURRENT_COPIES_MAX, async ({ shard, copy }): Promise<CopyOutcome> => {
    const node = nodes.get(copy.nodeId);
    if (node === undefined) return 'absent';
    try {
      await order(context.transport.connect(DataServiceDefinition, node.transportAddress), {
        shard,
        stateVersion: version,
      });
      return 'done';
    } catch (error) {
      return hasType(error, 'shard_not_available_exception', 'index_not_found_exception') ? 'absent' : toFailure(error);
    }
  });
  return countOutcomes(copies, outcomes);
}
