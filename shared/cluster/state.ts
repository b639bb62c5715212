import { ClusterState, type IndexState, type Node } from '#proto/internal/state.js';
import type { SettingChanges } from '../settings/flatten.js';
import { indexSettingsRegistry } from '../settings/index-settings.js';
import { Settings } from '../settings/setting.js';

export type Role = 'gateway' | 'coordinator' | 'ingest' | 'data' | 'master';

const decodedSettings = new WeakMap<IndexState | ClusterState, Settings>();

export function emptyState(clusterName: string): ClusterState {
  return ClusterState.create({ clusterName, voting: {} });
}

export function indexSettings(index: IndexState): Settings {
  let settings = decodedSettings.get(index);
  if (settings === undefined) {
    settings = Settings.decode(index.settings);
    decodedSettings.set(index, settings);
  }
  return settings;
}

/** The transient settings, over the persistent ones. */
export function clusterSettings(state: ClusterState): Settings {
  let settings = decodedSettings.get(state);
  if (settings === undefined) {
    const layers = [state.persistentSettings, state.transientSettings];
    settings = new Settings(new Map(layers.flatMap((layer) => [...Settings.decode(layer).values])));
    decodedSettings.set(state, settings);
  }
  return settings;
}

/** Adds the index, or replaces the one of its name. */
export function withIndex(state: ClusterState, index: IndexState): ClusterState {
  return withIndices(state, [index]);
}

/** Returns `state` itself if it already holds each of `indices`. */
export function withIndices(state: ClusterState, indices: readonly IndexState[]): ClusterState {
  const changed = indices.filter((index) => state.indices.get(index.name) !== index);
  if (changed.length === 0) return state;
  const next = new Map(state.indices);
  for (const index of changed) next.set(index.name, index);
  return { ...state, indices: next };
}

/** Throws on an unknown setting or a bad value. Returns `index` itself if nothing changes. */
export function withSettings(index: IndexState, changes: SettingChanges): IndexState {
  const settings = indexSettingsRegistry.apply(indexSettings(index), changes).encode();
  return settings === index.settings ? index : { ...index, settings, settingsVersion: index.settingsVersion + 1 };
}

export function nodesWithRole(state: ClusterState, role: Role): Node[] {
  return [...state.nodes.values()].filter((node) => node.roles.includes(role));
}
