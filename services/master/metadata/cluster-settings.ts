import type { ClusterState } from '#proto/internal/state.js';
import type { ClusterSettings } from '#proto/v1/cluster.js';
import { checkBlocks, clusterBlocks } from '#shared/cluster/blocks.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { validationFailed } from '#shared/errors/common.js';
import { validateAllocationSettings } from '#shared/settings/allocation-settings.js';
import { clusterBlockSettings, clusterSettingsRegistry } from '#shared/settings/cluster-settings.js';
import { validateWatermarks } from '#shared/settings/disk-settings.js';
import { readSettings } from '#shared/settings/flatten.js';
import { Settings } from '#shared/settings/setting.js';

const BLOCK_KEYS = Object.values(clusterBlockSettings).map(({ key }) => key);

export function putClusterSettings(state: ClusterState, request: ClusterSettings | undefined): ClusterState {
  const persistent = readSettings(request?.persistent ?? '');
  const transient = readSettings(request?.transient ?? '');
  const keys = [...persistent.keys(), ...transient.keys()];
  if (keys.length === 0) throw validationFailed('no settings to update');

  const next = {
    ...state,
    persistentSettings: clusterSettingsRegistry.apply(Settings.decode(state.persistentSettings), persistent).encode(),
    transientSettings: clusterSettingsRegistry.apply(Settings.decode(state.transientSettings), transient).encode(),
  };
  // A block must not stand in the way of its own removal, by name or by a wildcard.
  const onlyBlocks = keys.every((key) => BLOCK_KEYS.includes(key));
  if (!onlyBlocks && clusterBlocks(state).length > 0) checkBlocks(next, undefined, 'metadata_write');
  validateWatermarks(clusterSettings(next));
  validateAllocationSettings(clusterSettings(next));
  const isSame =
    next.persistentSettings === state.persistentSettings && next.transientSettings === state.transientSettings;
  return isSame ? state : next;
}

/** The settings that the request gave a value, flat. */
export function echoSettings(request: ClusterSettings | undefined): ClusterSettings {
  const echo = (json = ''): string =>
    JSON.stringify(Object.fromEntries([...readSettings(json)].filter(([, value]) => value !== null)));
  return { persistent: echo(request?.persistent), transient: echo(request?.transient) };
}
