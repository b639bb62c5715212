import { illegalArgument } from '../errors/common.js';
import { allocationSettings } from './allocation-settings.js';
import { recoveryBytesPerSecond } from './data-settings.js';
import { diskSettings } from './disk-settings.js';
import { lifecycleClusterSettings } from './lifecycle-settings.js';
import { SettingsRegistry } from './registry.js';
import { remoteSettings } from './remote-settings.js';
import { searchSettings } from './search-settings.js';
import { booleanSetting, integerSetting, listSetting, scalarSetting, type Setting } from './setting.js';

/** The first rule whose pattern matches a name says whether a write may create that index. */
export interface AutoCreateRule {
  readonly pattern: string;
  readonly allow: boolean;
}

export const actionSettings = {
  autoCreateIndex: scalarSetting('action.auto_create_index', 'true', parseAutoCreateRules),
  destructiveRequiresName: booleanSetting('action.destructive_requires_name', false),
};

export const clusterBlockSettings = {
  readOnly: booleanSetting('cluster.blocks.read_only', false),
  readOnlyAllowDelete: booleanSetting('cluster.blocks.read_only_allow_delete', false),
};

export const limitSettings = {
  shardsPerDataNodeMax: integerSetting('cluster.max_shards_per_node', 1000, 1),
  votingExclusionsMax: integerSetting('cluster.max_voting_config_exclusions', 10, 1),
};

/** The operator's own notes. */
const userMetadata: Setting<unknown> = listSetting('cluster.metadata.');

export const clusterSettingsRegistry = new SettingsRegistry({
  dynamic: [
    recoveryBytesPerSecond,
    userMetadata,
    remoteSettings,
    ...Object.values(actionSettings),
    ...Object.values(clusterBlockSettings),
    ...Object.values(limitSettings),
    ...Object.values(lifecycleClusterSettings),
    ...Object.values(searchSettings),
    ...Object.values(allocationSettings),
    ...Object.values(diskSettings),
  ],
});

/** `true`, `false`, or patterns such as `+logs-*,-*`. */
function parseAutoCreateRules(text: string): AutoCreateRule[] {
  if (text === 'true' || text === 'false') return [{ pattern: '*', allow: text === 'true' }];
  return text.split(',').map((item) => {
    const rule = item.trim();
    const pattern = rule.replace(/^[+-]/, '');
    if (pattern !== '') return { pattern, allow: !rule.startsWith('-') };
    throw illegalArgument(
      `Can't parse [${text}] for setting [action.auto_create_index] must be either [true, false, or a comma separated list of index patterns]`,
    );
  });
}
