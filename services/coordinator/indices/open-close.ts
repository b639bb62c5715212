import { DataServiceDefinition } from '#proto/internal/data.js';
import type { IndexState, ShardId } from '#proto/internal/state.js';
import type { ShardFailure } from '#proto/v1/common.js';
import type { AddBlockRequest, AvailabilityRequest, AvailabilityResponse } from '#proto/v1/indices.js';
import { groupOf, isActive, primaryOf, shardIdOf } from '#shared/cluster/shards.js';
import { hasType, toFailure } from '#shared/errors/error.js';
import { isTransportFailure } from '#shared/rpc/transport.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import { parseActiveShards } from '#shared/settings/index-settings.js';
import { backOffMs } from '../back-off.js';
import { commitFor } from '../cluster/leader.js';
import { waitLimitMs } from '../cluster/wait-limit.js';
import type { CoordinatorContext } from '../context.js';
import { hasStarted } from './create.js';
import { orderCopies } from './upkeep.js';

const CONCURRENT_SHARDS_MAX = 64;

type Timed = Pick<AvailabilityRequest, 'timeouts'>;

export async function openIndices(
  context: CoordinatorContext,
  request: AvailabilityRequest,
): Promise<AvailabilityResponse> {
  const wanted = copiesWanted(request);
  const { acknowledged, indices } = await commitFor(context, request.timeouts, (master) => master.openIndex(request));
  const shardsAcknowledged = await awaitCopies(context, request, indices, wanted);
  return { acknowledged, shardsAcknowledged, indices, failures: [] };
}

export async function closeIndices(
  context: CoordinatorContext,
  request: AvailabilityRequest,
): Promise<AvailabilityResponse> {
  const wanted = copiesWanted(request) ?? 0;
  const { acknowledged, indices } = await commitFor(context, request.timeouts, (master) => master.closeIndex(request));
  let failures = await finishWrites(context, request, indices);
  if (failures.length === 0) failures = await flushCopies(context, indices);
  const shardsAcknowledged = failures.length === 0 && (await awaitCopies(context, request, indices, wanted));
  return { acknowledged: acknowledged && failures.length === 0, shardsAcknowledged, indices, failures };
}

export async function addBlock(context: CoordinatorContext, request: AddBlockRequest): Promise<AvailabilityResponse> {
  const { acknowledged, indices } = await commitFor(context, request.timeouts, (master) => master.addBlock(request));
  const failures = await finishWrites(context, request, indices);
  const shardsAcknowledged = failures.length === 0;
  return { acknowledged: acknowledged && shardsAcknowledged, shardsAcknowledged, indices, failures };
}

function copiesWanted({ waitForActiveShards }: AvailabilityRequest): number | 'all' | undefined {
  return waitForActiveShards === undefined ? undefined : parseActiveShards(waitForActiveShards);
}

/** Leaves out those that have been deleted meanwhile. */
function indicesNamed({ view }: CoordinatorContext, names: readonly string[]): IndexState[] {
  return names.flatMap((name) => view.state.indices.get(name) ?? []);
}

function awaitCopies(
  context: CoordinatorContext,
  { timeouts }: Timed,
  names: readonly string[],
  wanted: number | 'all' | undefined,
): Promise<boolean> {
  const haveStarted = (): boolean => indicesNamed(context, names).every((index) => hasStarted(index, wanted));
  return context.view.until(haveStarted, waitLimitMs(timeouts?.ackTimeoutMs));
}

async function flushCopies(context: CoordinatorContext, names: readonly string[]): Promise<ShardFailure[]> {
  const { failures } = await orderCopies(context, indicesNamed(context, names), (data, target) =>
    data.flush({ target, force: false, skipIfOngoing: false }),
  );
  return failures;
}

/** Waits until each primary knows this node's state, and has replicated the writes that it took before. */
export async function finishWrites(
  context: CoordinatorContext,
  { timeouts }: Timed,
  names: readonly string[],
): Promise<ShardFailure[]> {
  const deadlineMs = context.runtime.clock.elapsed() + waitLimitMs(timeouts?.ackTimeoutMs);
  const shards = indicesNamed(context, names).flatMap((index) => index.shards.map((_, i) => shardIdOf(index, i)));
  const failures = await boundedMap(shards, CONCURRENT_SHARDS_MAX, (shard) => finishOn(context, shard, deadlineMs));
  return failures.filter((failure) => failure !== undefined);
}

async function finishOn(
  { runtime, transport, view }: CoordinatorContext,
  shard: ShardId,
  deadlineMs: number,
): Promise<ShardFailure | undefined> {
  for (let attempt = 0; ; attempt++) {
    const { state } = view;
    const group = groupOf(state, shard);
    const node = group && isActive(primaryOf(group)) ? state.nodes.get(primaryOf(group).nodeId) : undefined;
    // A primary that starts later knows of the block from the first.
    if (node === undefined) return undefined;
    const remainingMs = (): number => Math.max(1, deadlineMs - runtime.clock.elapsed());
    try {
      const data = transport.connect(DataServiceDefinition, node.transportAddress);
      await data.finishWrites({ shard, stateVersion: state.version }, { timeoutMs: remainingMs() });
      return undefined;
    } catch (error) {
      const mayPass =
        isTransportFailure(error) || hasType(error, 'shard_not_available_exception', 'stale_primary_exception');
      if (!mayPass || runtime.clock.elapsed() >= deadlineMs) {
        return { index: shard.index, shard: shard.shard, node: node.id, reason: toFailure(error) };
      }
      await view.until((next) => next !== state, Math.min(remainingMs(), backOffMs(attempt)));
    }
  }
}
