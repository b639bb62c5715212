import type { ClusterState } from '#proto/internal/state.js';
import type { Failure } from '#proto/v1/common.js';
import { Action, VersionType, type WriteItem } from '#proto/v1/documents.js';
import { isNameTaken } from '#shared/cluster/names/index-groups.js';
import { validateIndexName } from '#shared/cluster/names/index-names.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { indexTemplateFor } from '#shared/cluster/templates.js';
import { indexNotFound } from '#shared/errors/common.js';
import { type PleiadError, toFailure } from '#shared/errors/error.js';
import { actionSettings } from '#shared/settings/cluster-settings.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import { commit } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import type { Bulk } from './bulk.js';

const CONCURRENT_CREATIONS_MAX = 32;

/** Creates the indices and data streams that the bulk writes to and that do not exist. Where that fails, so do their items. */
export async function createMissingIndices(bulk: Bulk, context: CoordinatorContext, timeoutMs: number): Promise<void> {
  const { state } = context.view;
  const missing = new Set<string>();
  bulk.forEachPending((item) => {
    if (!isNameTaken(state, item.index) && createsIndex(item)) missing.add(item.index);
  });
  if (missing.size === 0) return;

  const failures = new Map<string, Failure>();
  await boundedMap([...missing], CONCURRENT_CREATIONS_MAX, (name) =>
    create(name, context, timeoutMs).catch((error: unknown) => failures.set(name, toFailure(error))),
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

/** Waits for no shard: each write waits for its own. */
async function create(name: string, context: CoordinatorContext, timeoutMs: number): Promise<void> {
  validateIndexName(name);
  checkAutoCreate(context.view.state, name);
  await commit(context, { masterTimeoutMs: timeoutMs }, (master) => master.autoCreate({ name }));
}

export function checkAutoCreate(state: ClusterState, name: string): void {
  const [templateName, template] = indexTemplateFor(state, name) ?? [];
  if (template?.allowAutoCreate) return;
  if (template?.allowAutoCreate === false) {
    throw indexNotFound(name, `no such index [${name}] and composable template [${templateName}] forbids creating it`);
  }
  const settings = clusterSettings(state);
  const setting = actionSettings.autoCreateIndex;
  const rule = settings.get(setting).find(({ pattern }) => wildcardMatcher(pattern)(name));
  if (rule?.allow) return;
  const given = String(settings.values.get(setting.key));
  const refusal = (why: string): PleiadError =>
    indexNotFound(name, `no such index [${name}] and [${setting.key}] ${why}`);
  if (given === 'false') throw refusal('is [false]');
  if (rule === undefined) throw refusal(`([${given}]) doesn't match`);
  throw refusal(`contains [-${rule.pattern}] which forbids automatic creation of the index`);
}
