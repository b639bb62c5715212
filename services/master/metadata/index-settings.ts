import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { PutIndexSettingsRequest } from '#proto/v1/indices.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { indexSettings, withIndices, withSettings } from '#shared/cluster/state.js';
import { analysisOf } from '#shared/engine/analysis/index-analysis.js';
import { compileMapping } from '#shared/engine/mapping/compile.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import { readSettings, type SettingChanges } from '#shared/settings/flatten.js';
import {
  blockSettings,
  identitySettings,
  indexSettingsRegistry,
  replicaSettings,
} from '#shared/settings/index-settings.js';
import { Settings } from '#shared/settings/setting.js';
import { checkShardLimit, countCopies } from './shard-limit.js';

const PREFIX = 'index.';
const ANALYSIS_PREFIX = 'index.analysis.';
const BLOCK_KEYS = Object.values(blockSettings).map(({ key }) => key);
const PRIVATE_KEYS = Object.values(identitySettings).map(({ key }) => key);

export function putIndexSettings(state: ClusterState, request: PutIndexSettingsRequest): ClusterState {
  const changes = readIndexSettings(request.settings);
  const keys = [...changes.keys()];
  if (keys.length === 0) throw validationFailed('no settings to update');
  const indices = resolveIndices(state, request.indices, {
    allowNoIndices: false,
    expandWildcards: ['open', 'closed'],
  });
  // A block must not stand in the way of its own removal.
  const onlyBlocks = keys.every((key) => BLOCK_KEYS.includes(key));
  for (const index of indices) checkBlocks(state, onlyBlocks ? undefined : index, 'metadata_write');
  checkChangeable(keys, indices);

  const updated = indices.map((index) => update(index, request.preserveExisting ? unset(changes, index) : changes));
  checkShardLimit(state, countCopies(updated) - countCopies(indices));
  return withIndices(state, updated);
}

/** A user's settings, in which the `index.` prefix is optional. */
export function readIndexSettings(json: string): SettingChanges {
  const changes: SettingChanges = new Map();
  for (const [name, value] of readSettings(json)) {
    const key = name.startsWith(PREFIX) ? name : PREFIX + name;
    if (changes.has(key)) throw illegalArgument(`duplicate settings key [${key}]`);
    if (PRIVATE_KEYS.includes(key)) throw illegalArgument(`private index setting [${key}] can not be set explicitly`);
    changes.set(key, value);
  }
  return changes;
}

export function checkWaitForActiveShards(settings: Settings, wanted: number | 'all'): void {
  const copies =
    Math.max(settings.get(replicaSettings.replicas), settings.get(replicaSettings.autoExpand)?.max ?? 0) + 1;
  if (wanted === 'all' || wanted <= copies) return;
  throw illegalArgument(
    `invalid wait_for_active_shards[${wanted}]: cannot be greater than number of shard copies [${copies}]`,
  );
}

/** Of the fixed settings, those of analysis can change while an index is closed. The rest have shaped its segments. */
function checkChangeable(keys: string[], indices: IndexState[]): void {
  const fixed = keys.filter((key) => indexSettingsRegistry.isFixed(key));
  if (fixed.length === 0) return;
  const open = indices.filter(({ closed }) => !closed).map(({ name, uuid }) => `[${name}/${uuid}]`);
  if (open.length > 0) {
    throw illegalArgument(
      `Can't update non dynamic settings [[${fixed.join(', ')}]] for open indices [${open.join(', ')}]`,
    );
  }
  const final = fixed.find((key) => !key.startsWith(ANALYSIS_PREFIX));
  if (final !== undefined) throw illegalArgument(`final index setting [${final}], not updateable`);
}

/** The mapping must still find every analyzer that it names. */
function checkAnalysis(index: IndexState): void {
  const settings = indexSettings(index);
  analysisOf(settings).validate();
  compileMapping(parseJson(index.mapping) as JsonObject, settings);
}

/** The changes to settings that the index has no value for. The others must be valid all the same. */
function unset(changes: SettingChanges, index: IndexState): SettingChanges {
  indexSettingsRegistry.apply(Settings.EMPTY, changes);
  return new Map([...changes].filter(([key, value]) => value !== null && !indexSettings(index).values.has(key)));
}

function update(index: IndexState, changes: SettingChanges): IndexState {
  // Clients expect to find the number of replicas, so a reset writes out its default.
  const { key, fallback } = replicaSettings.replicas;
  const keepsReplicas = indexSettingsRegistry.apply(indexSettings(index), changes).values.has(key);
  const updated = withSettings(index, keepsReplicas ? changes : new Map([...changes, [key, fallback]]));
  const settings = indexSettings(updated);
  if (updated.closed) checkAnalysis(updated);
  checkWaitForActiveShards(settings, settings.get(replicaSettings.waitForActiveShards));
  return updated;
}
