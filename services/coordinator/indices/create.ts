import type { IndexState } from '#proto/internal/state.js';
import type { CreateIndexRequest, CreateIndexResponse } from '#proto/v1/indices.js';
import { hasActiveCopies } from '#shared/cluster/health.js';
import { indexSettings } from '#shared/cluster/state.js';
import { parseActiveShards, replicaSettings } from '#shared/settings/index-settings.js';
import { commit } from '../cluster/leader.js';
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
  const { index: name, waitForActiveShards, timeouts } = request;
  const wanted = waitForActiveShards === undefined ? undefined : parseActiveShards(waitForActiveShards);
  const { acknowledged } = await commit(context, timeouts, change);

  const isReady = (index: IndexState | undefined): boolean => index !== undefined && hasStarted(index, wanted);
  // An index that is deleted meanwhile will never start.
  await view.until(
    ({ indices }) => !indices.has(name) || isReady(indices.get(name)),
    waitLimitMs(timeouts?.ackTimeoutMs),
  );
  return { index: name, acknowledged, shardsAcknowledged: isReady(view.state.indices.get(name)) };
}

function hasStarted(index: IndexState, wanted: number | 'all' | undefined): boolean {
  const copies = wanted ?? indexSettings(index).get(replicaSettings.waitForActiveShards);
  return index.shards.every((group) => hasActiveCopies(group, copies));
}
