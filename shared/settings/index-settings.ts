import { analysisLimits, analysisSetting } from '../engine/analysis/settings.js';
import { mappingSettings } from '../engine/mapping/settings.js';
import { indexSortSettings } from '../engine/merge/index-sort.js';
import { illegalArgument } from '../errors/common.js';
import { SettingsRegistry } from './registry.js';
import {
  booleanSetting,
  choiceSetting,
  durationSetting,
  integerSetting,
  scalarSetting,
  textSetting,
} from './setting.js';
import { ALLOCATION_MODES, nodeFilterSetting, REBALANCE_MODES } from './allocation-settings.js';
import { lifecycleSettings } from './lifecycle-settings.js';
import { shardSettings } from './shard-settings.js';
import { slowLogSettings } from './slow-log-settings.js';

export const SHARDS_MAX = 1024;
export const REPLICAS_MAX = 1024;

/** Fixed when the index is created. */
export const layoutSettings = {
  shards: integerSetting('index.number_of_shards', 1, 1, SHARDS_MAX),
  routingShards: integerSetting('index.number_of_routing_shards', 1, 1),
  routingPartitionSize: integerSetting('index.routing_partition_size', 1, 1),
};

/** Written by the master, never by a user. */
export const identitySettings = {
  uuid: textSetting('index.uuid', '_na_'),
  providedName: textSetting('index.provided_name', ''),
  creationDateMs: integerSetting('index.creation_date', -1, -1, Number.MAX_SAFE_INTEGER),
  versionCreated: textSetting('index.version.created', ''),
};

export const replicaSettings = {
  replicas: integerSetting('index.number_of_replicas', 1, 0, REPLICAS_MAX),
  autoExpand: scalarSetting('index.auto_expand_replicas', 'false', parseReplicaRange),
  waitForActiveShards: scalarSetting('index.write.wait_for_active_shards', '1', parseActiveShards),
};

export const blockSettings = {
  readOnly: booleanSetting('index.blocks.read_only', false),
  readOnlyAllowDelete: booleanSetting('index.blocks.read_only_allow_delete', false),
  read: booleanSetting('index.blocks.read', false),
  write: booleanSetting('index.blocks.write', false),
  metadata: booleanSetting('index.blocks.metadata', false),
};

export const indexAllocationSettings = {
  /** This and `rebalance` override the cluster's setting only where they are set. */
  enable: choiceSetting('index.routing.allocation.enable', 'all', ALLOCATION_MODES),
  rebalance: choiceSetting('index.routing.rebalance.enable', 'all', REBALANCE_MODES),
  include: nodeFilterSetting('index.routing.allocation.include.'),
  exclude: nodeFilterSetting('index.routing.allocation.exclude.'),
  require: nodeFilterSetting('index.routing.allocation.require.'),
  shardsPerNodeMax: integerSetting('index.routing.allocation.total_shards_per_node', -1, -1),
  nodeLeftDelayMs: durationSetting('index.unassigned.node_left.delayed_timeout', '1m', 0),
  retriesMax: integerSetting('index.allocation.max_retries', 5, 0),
  priority: integerSetting('index.priority', 1, 0),
};

export const NO_PIPELINE = '_none';

export const pipelineSettings = {
  default: textSetting('index.default_pipeline', NO_PIPELINE),
  final: textSetting('index.final_pipeline', NO_PIPELINE),
};

export const hiddenSetting = booleanSetting('index.hidden', false);

export const indexSettingsRegistry = new SettingsRegistry({
  fixed: [...Object.values(layoutSettings), ...Object.values(indexSortSettings), analysisSetting],
  dynamic: [
    hiddenSetting,
    ...Object.values(replicaSettings),
    ...Object.values(blockSettings),
    ...Object.values(pipelineSettings),
    ...Object.values(indexAllocationSettings),
    ...Object.values(lifecycleSettings),
    ...Object.values(shardSettings),
    ...slowLogSettings,
    ...Object.values(mappingSettings),
    ...Object.values(analysisLimits),
  ],
});

/** A number of copies, or `all`. */
export function parseActiveShards(text: string): number | 'all' {
  if (text === 'all') return text;
  if (!/^\d+$/.test(text)) throw illegalArgument(`cannot parse ActiveShardCount[${text}]`);
  return Number(text);
}

/** `0-5`, `1-all`, or `false` for no range. */
function parseReplicaRange(text: string): { min: number; max: number } | undefined {
  if (text === 'false') return undefined;
  const [, from, to] = /^(\d+)-(\d+|all)$/.exec(text) ?? [];
  const range = { min: Number(from), max: to === 'all' ? REPLICAS_MAX : Math.min(Number(to), REPLICAS_MAX) };
  if (range.min <= range.max) return range;
  throw illegalArgument(`failed to parse [index.auto_expand_replicas] from value: [${text}]`);
}
