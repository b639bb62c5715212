import type { IndexState } from '#proto/internal/state.js';
import type { ChangeTimeouts, CreateIndexRequest, CreateIndexResponse } from '#proto/v1/indices.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import { hasActiveCopies } from '#shared/cluster/health.js';
import { indexSettings } from '#shared/cluster/state.js';
import { parseActiveShards, replicaSettings } from '#shared/settings/index-settings.js';
import { type commit, commitFor } from '../cluster/leader.js';
import { waitLimitMs } from '../cluster/wait-limit.js';
import type { CoordinatorContext } from '../context.js';

export function createIndex(context: CoordinatorContext, request: CreateIndexRequest): Promise<CreateIndexResponse> {
  return addIndex(context, request, (master) => master.createIndex(request));
}

/** Commits a change that makes the index of `request`, and waits for its shards. */
export async function addIndex(
  context: CoordinatorContext,
  request: CreateIndexRequest,
  change: Parameters<typeof commit>[2],
): Promise<CreateIndexResponse> {
  const { view } = context;
  const { waitForActiveShards, timeouts } = request;
  const wanted = waitForActiveShards === undefined ? undefined : parseActiveShards(waitForActiveShards);
  const { acknowledged, index = request.index } = await commitFor(context, timeouts, change);
  return { index, acknowledged, shardsAcknowledged: await awaitShards(view, index, wanted, timeouts) };
}

/** Whether enough copies of each shard of a new index started in time. */
export async function awaitShards(
  view: ClusterView,
  name: string,
  wanted: number | 'all' | undefined,
  timeouts: ChangeTimeouts | undefined,
): Promise<boolean> {
  const isReady = (index: IndexState | undefined): boolean => index !== undefined && hasStarted(index, wanted);
  // An index that is deleted meanwhile will never start.
  await view.until(
    ({ indices }) => !indices.has(name) || isReady(indices.get(name)),
    waitLimitMs(timeouts?.ackTimeoutMs),
  );
  return isReady(view.state.indices.get(name));
}

export function hasStarted(index: IndexState, wanted: number | 'all' | undefined): boolean {
  const copies = wanted ?? indexSettings(index).get(replicaSettings.waitForActiveShards);
  return index.shards.every((group) => hasActiveCopies(group, copies));
}
