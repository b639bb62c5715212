import { type ClusterState, IndexState } from '#proto/internal/state.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { indexGroups } from '#shared/cluster/names/index-groups.js';
import { validateIndexName } from '#shared/cluster/names/index-names.js';
import { defaultRoutingShards } from '#shared/cluster/routing.js';
import { analysisOf } from '#shared/engine/analysis/index-analysis.js';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { SettingChanges } from '#shared/settings/flatten.js';
import {
  identitySettings,
  indexSettingsRegistry,
  layoutSettings,
  replicaSettings,
} from '#shared/settings/index-settings.js';
import { Settings } from '#shared/settings/setting.js';
import { newGroup } from '../allocation/transitions.js';
import { checkWaitForActiveShards } from './index-settings.js';
import { initialMapping } from './mappings.js';
import { checkShardLimit, countCopies } from './shard-limit.js';

/** Elasticsearch's id for 7.10.2, whose behaviour an index has. */
const VERSION_CREATED = '7100299';

/** All that an index is made from. No template is applied to it. */
export interface Blueprint {
  readonly name: string;
  /** The name as it was asked for, if that had date math. */
  readonly providedName?: string;
  readonly uuid: string;
  /** Without the identity settings. */
  readonly settings: SettingChanges;
  /** JSON. May be empty. */
  readonly mappings: string;
}

/** An index with no aliases and unassigned shards. Throws unless `state` can take it. */
export function newIndex(state: ClusterState, blueprint: Blueprint, nowMs: number): IndexState {
  checkBlocks(state, undefined, 'metadata_write');
  checkNameIsFree(state, blueprint.name);
  const index = draftIndex(blueprint, nowMs);
  checkShardLimit(state, countCopies([index]));
  return index;
}

/** Throws unless the blueprint is sound in itself, whatever the cluster holds. */
export function draftIndex(blueprint: Blueprint, nowMs: number): IndexState {
  const { name, uuid } = blueprint;
  const settings = initialSettings(blueprint, nowMs);
  analysisOf(settings).validate();
  checkWaitForActiveShards(settings, settings.get(replicaSettings.waitForActiveShards));
  const replicas = settings.get(replicaSettings.replicas);
  return {
    ...IndexState.create({ name, uuid }),
    settings: settings.encode(),
    settingsVersion: 1,
    routingShards: routingShardsOf(settings),
    mapping: initialMapping(name, blueprint.mappings, settings),
    mappingVersion: 1,
    shards: Array.from({ length: settings.get(layoutSettings.shards) }, () => newGroup(replicas, nowMs)),
  };
}

export function checkNameIsFree(state: ClusterState, name: string): void {
  validateIndexName(name);
  const existing = state.indices.get(name);
  if (existing !== undefined) throw alreadyExists(existing);
  const group = indexGroups(state).get(name);
  if (group === undefined) return;
  const reason = `Invalid index name [${name}], already exists as ${group.kind.replace('_', ' ')}`;
  throw new PleiadError(400, 'invalid_index_name_exception', reason, { details: { index_uuid: '_na_', index: name } });
}

function initialSettings({ name, providedName = name, uuid, settings }: Blueprint, nowMs: number): Settings {
  const given = indexSettingsRegistry.apply(Settings.EMPTY, settings);
  const alwaysShown = [layoutSettings.shards, replicaSettings.replicas];
  const base = new Map([
    [identitySettings.uuid.key, uuid],
    [identitySettings.providedName.key, providedName],
    [identitySettings.creationDateMs.key, String(Math.floor(nowMs))],
    [identitySettings.versionCreated.key, VERSION_CREATED],
    ...alwaysShown.map(({ key, fallback }) => [key, String(fallback)] as const),
  ]);
  return indexSettingsRegistry.apply(new Settings(base), new Map(given.values));
}

function routingShardsOf(settings: Settings): number {
  const shards = settings.get(layoutSettings.shards);
  const isGiven = settings.values.has(layoutSettings.routingShards.key);
  const routingShards = isGiven ? settings.get(layoutSettings.routingShards) : defaultRoutingShards(shards);
  if (routingShards < shards) {
    throw illegalArgument(
      `index.number_of_routing_shards [${routingShards}] must be >= index.number_of_shards [${shards}]`,
    );
  }
  if (routingShards % shards !== 0) {
    throw illegalArgument(`the number of source shards [${shards}] must be a factor of [${routingShards}]`);
  }
  const partitionSize = settings.get(layoutSettings.routingPartitionSize);
  if (partitionSize > 1 && partitionSize >= routingShards) {
    throw illegalArgument(
      `routing partition size [${partitionSize}] should be a positive number less than ` +
        `the number of routing shards [${routingShards}]`,
    );
  }
  return routingShards;
}

function alreadyExists({ name, uuid }: IndexState): PleiadError {
  const details = { index_uuid: uuid, index: name };
  return new PleiadError(400, 'resource_already_exists_exception', `index [${name}/${uuid}] already exists`, {
    details,
  });
}
