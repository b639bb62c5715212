import { CopyState, type ShardCopy } from '#proto/internal/state.js';
import { isAssigned } from '#shared/cluster/shards.js';
import { clusterSettings, indexSettings } from '#shared/cluster/state.js';
import type { JsonObject } from '#shared/json/json.js';
import type { ObjectReader } from '#shared/json/object-reader.js';
import { indexAllocationSettings, indexSettingsRegistry, replicaSettings } from '#shared/settings/index-settings.js';
import { Settings } from '#shared/settings/setting.js';
import { filterRefusing } from '../../allocation/deciders/filter.js';
import { readIndexSettings } from '../../metadata/index-settings.js';
import type { Action, Outcome, Subject } from '../action.js';
import { changeSettings } from './settings.js';

export const allocate: Action = {
  name: 'allocate',
  phases: ['warm', 'cold'],
  steps(options) {
    const settings = readPlacement(options);
    return [
      { name: 'allocate', apply: (subject) => ({ state: changeSettings(subject, settings) }) },
      { name: 'check-allocation', apply: awaitPlacement },
    ];
  },
};

function readPlacement(options: ObjectReader): JsonObject {
  const settings: JsonObject = {};
  for (const kind of ['require', 'include', 'exclude'] as const) {
    for (const [attribute, patterns] of Object.entries(options.object(kind) ?? {})) {
      settings[indexAllocationSettings[kind].key + attribute] = patterns;
    }
  }
  const replicas = options.integer('number_of_replicas');
  if (replicas !== undefined) settings[replicaSettings.replicas.key] = replicas;
  const shardsPerNodeMax = options.integer('total_shards_per_node');
  if (shardsPerNodeMax !== undefined) settings[indexAllocationSettings.shardsPerNodeMax.key] = shardsPerNodeMax;
  options.finish();

  if (Object.keys(settings).length === 0) {
    throw options.error('needs one of [require, include, exclude, number_of_replicas, total_shards_per_node]');
  }
  // A bad value is refused now, and not on the day that an index gets here.
  indexSettingsRegistry.apply(Settings.EMPTY, readIndexSettings(JSON.stringify(settings)));
  return settings;
}

/** A replica that no node can take holds nothing up: the index would never be deleted. */
function awaitPlacement({ state, index }: Subject): Outcome {
  const isPlaced = (copy: ShardCopy): boolean => {
    if (!isAssigned(copy)) return !copy.primary;
    const node = state.nodes.get(copy.nodeId);
    if (node === undefined || copy.state !== CopyState.STARTED) return false;
    return filterRefusing(node, indexSettings(index), clusterSettings(state)) === undefined;
  };
  const left = index.shards.filter(({ copies }) => !copies.every(isPlaced)).length;
  return left === 0 ? {} : { waiting: `waiting for [${left}] shards to be on nodes that match the filters` };
}
