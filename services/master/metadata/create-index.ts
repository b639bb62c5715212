import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { CreateIndexRequest } from '#proto/v1/indices.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { validateIndexName } from '#shared/cluster/index-names.js';
import { defaultRoutingShards } from '#shared/cluster/routing.js';
import { withIndex } from '#shared/cluster/state.js';
import { analysisOf } from '#shared/engine/analysis/index-analysis.js';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import {
  identitySettings,
  indexSettingsRegistry,
  layoutSettings,
  parseActiveShards,
  replicaSettings,
} from '#shared/settings/index-settings.js';
import { Settings } from '#shared/settings/setting.js';
import { newGroup } from '../allocation/transitions.js';
import { checkWaitForActiveShards, readIndexSettings } from './index-settings.js';
import { initialMapping } from './mappings.js';
import { checkShardLimit } from './shard-limit.js';

/** Elasticsearch's id for 7.10.2, whose behaviour an index has. */
const VERSION_CREATED = '7100299';

export function createIndex(
  state: ClusterState,
  request: CreateIndexRequest,
  uuid: string,
  nowMs: number,
): ClusterState {
  const name = request.index;
  checkBlocks(state, undefined, 'metadata_write');
  validateIndexName(name);
  const existing = state.indices.get(name);
  if (existing !== undefined) throw alreadyExists(existing);

  const settings = initialSettings(request, uuid, nowMs);
  analysisOf(settings).validate();
  const shards = settings.get(layoutSettings.shards);
  const replicas = settings.get(replicaSettings.replicas);
  checkWaitForActiveShards(settings, settings.get(replicaSettings.waitForActiveShards));
  checkWaitForActiveShards(settings, parseActiveShards(request.waitForActiveShards ?? '0'));
  checkShardLimit(state, shards * (replicas + 1));
  return withIndex(state, {
    name,
    uuid,
    settings: settings.encode(),
    settingsVersion: 1,
    routingShards: routingShardsOf(settings),
    mapping: initialMapping(name, request.mappings, settings),
    mappingVersion: 1,
    shards: Array.from({ length: shards }, () => newGroup(replicas, nowMs)),
    aliases: request.aliases,
    closed: false,
    origin: undefined,
  });
}

function initialSettings(request: CreateIndexRequest, uuid: string, nowMs: number): Settings {
  const given = indexSettingsRegistry.apply(Settings.EMPTY, readIndexSettings(request.settings));
  const alwaysShown = [layoutSettings.shards, replicaSettings.replicas];
  const base = new Map([
    [identitySettings.uuid.key, uuid],
    [identitySettings.providedName.key, request.index],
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
