import type { ClusterState } from '#proto/internal/state.js';
import type { Failure } from '#proto/v1/common.js';
import { Action, VersionType, type WriteItem } from '#proto/v1/documents.js';
import { CreateIndexRequest, type IndexServiceDefinition } from '#proto/v1/indices.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import { indexGroups } from '#shared/cluster/index-groups.js';
import { validateIndexName } from '#shared/cluster/index-names.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { indexNotFound } from '#shared/errors/common.js';
import { hasType, PleiadError, toFailure } from '#shared/errors/error.js';
import type { Service } from '#shared/rpc/service.js';
import { actionSettings } from '#shared/settings/cluster-settings.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import type { Bulk } from './bulk.js';

const CONCURRENT_CREATIONS_MAX = 32;

type IndexService = Service<typeof IndexServiceDefinition>;

/** Creates the indices that the bulk writes to and that do not exist. Where that fails, so do their items. */
export async function createMissingIndices(
  bulk: Bulk,
  view: ClusterView,
  indices: IndexService,
  timeoutMs: number,
): Promise<void> {
  const existing = view.state.indices;
  const groups = indexGroups(view.state);
  const missing = new Set<string>();
  bulk.forEachPending((item) => {
    if (!existing.has(item.index) && !groups.has(item.index) && createsIndex(item)) missing.add(item.index);
  });
  if (missing.size === 0) return;

  const failures = new Map<string, Failure>();
  await boundedMap([...missing], CONCURRENT_CREATIONS_MAX, (name) =>
    createIndex(name, view, indices, timeoutMs).catch((error: unknown) => failures.set(name, toFailure(error))),
  );
  bulk.forEachPending((item, slot) => {
    const failure = failures.get(item.index);
    if (failure !== undefined) bulk.fail(slot, failure);
  });
}

/** A delete with an external version leaves a tombstone that later writes are held against. */
function createsIndex({ action, condition }: WriteItem): boolean {
  return action !== Action.DELETE || (condition !== undefined && condition.versionType !== VersionType.UNSPECIFIED);
}

async function createIndex(name: string, view: ClusterView, indices: IndexService, timeoutMs: number): Promise<void> {
  validateIndexName(name);
  checkAllowed(view.state, name);
  try {
    // The write waits for its own shard, and needs no other.
    const timeouts = { masterTimeoutMs: timeoutMs };
    await indices.create(CreateIndexRequest.create({ index: name, waitForActiveShards: '0', timeouts }));
  } catch (error) {
    if (!hasType(error, 'resource_already_exists_exception')) throw error;
  }
  if (await view.until((state) => state.indices.has(name), timeoutMs)) return;
  const reason = `index [${name}] was created, but did not become known within [${timeoutMs}ms]`;
  throw new PleiadError(503, 'unavailable_shards_exception', reason);
}

function checkAllowed(state: ClusterState, name: string): void {
  const rules = clusterSettings(state).get(actionSettings.autoCreateIndex);
  if (rules.find(({ pattern }) => wildcardMatcher(pattern)(name))?.allow) return;
  throw indexNotFound(name, `no such index [${name}] and [action.auto_create_index] forbids creating it`);
}
