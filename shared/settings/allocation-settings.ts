// The cluster settings that say where shards go.
import { isIP } from 'node:net';
import { illegalArgument } from '../errors/common.js';
import {
  booleanSetting,
  choiceSetting,
  integerSetting,
  listSetting,
  scalarSetting,
  type Setting,
  type Settings,
} from './setting.js';

export const ALLOCATION_MODES = ['all', 'primaries', 'new_primaries', 'none'] as const;
export const REBALANCE_MODES = ['all', 'primaries', 'replicas', 'none'] as const;

const PREFIX = 'cluster.routing.allocation';
const IP_ATTRIBUTES = ['_ip', '_host_ip', '_publish_ip'];

export const allocationSettings = {
  enable: choiceSetting(`${PREFIX}.enable`, 'all', ALLOCATION_MODES),
  include: nodeFilterSetting(`${PREFIX}.include.`),
  exclude: nodeFilterSetting(`${PREFIX}.exclude.`),
  require: nodeFilterSetting(`${PREFIX}.require.`),
  awarenessAttributes: listSetting(`${PREFIX}.awareness.attributes`),
  /** Followed by `<attribute>.values`. */
  forcedAwareness: listSetting(`${PREFIX}.awareness.force.`),
  sameHost: booleanSetting(`${PREFIX}.same_shard.host`, false),
  shardsPerNodeMax: integerSetting(`${PREFIX}.total_shards_per_node`, -1, -1),

  primaryRecoveriesMax: integerSetting(`${PREFIX}.node_initial_primaries_recoveries`, 4, 0),
  /** Stands in for each of the next two where that is not set. */
  recoveriesMax: integerSetting(`${PREFIX}.node_concurrent_recoveries`, 2, 0),
  incomingRecoveriesMax: integerSetting(`${PREFIX}.node_concurrent_incoming_recoveries`, 2, 0),
  outgoingRecoveriesMax: integerSetting(`${PREFIX}.node_concurrent_outgoing_recoveries`, 2, 0),

  rebalance: choiceSetting('cluster.routing.rebalance.enable', 'all', REBALANCE_MODES),
  allowRebalance: choiceSetting(`${PREFIX}.allow_rebalance`, 'indices_all_active', [
    'always',
    'indices_primaries_active',
    'indices_all_active',
  ]),
  rebalancesMax: integerSetting(`${PREFIX}.cluster_concurrent_rebalance`, 2, -1),
  shardBalance: decimalSetting(`${PREFIX}.balance.shard`, '0.45', 0),
  indexBalance: decimalSetting(`${PREFIX}.balance.index`, '0.55', 0),
  balanceThreshold: decimalSetting(`${PREFIX}.balance.threshold`, '1.0', 1),
};

/** Patterns by node attribute. A mistyped address would match no node, and so silently drain none. */
export function nodeFilterSetting(prefix: string): Setting<string[]> {
  const list = listSetting(prefix);
  return {
    ...list,
    checkMember(attribute, value) {
      if (!IP_ATTRIBUTES.includes(attribute)) return;
      const invalid = list.parse(value).find((pattern) => !pattern.includes('*') && isIP(pattern) === 0);
      if (invalid !== undefined) throw illegalArgument(`invalid IP address [${invalid}] for [${attribute}]`);
    },
  };
}

/** The rules that no single value can be checked against. */
export function validateAllocationSettings(settings: Settings): void {
  const { shardBalance, indexBalance, forcedAwareness } = allocationSettings;
  if (settings.get(shardBalance) + settings.get(indexBalance) === 0) {
    throw illegalArgument(`[${shardBalance.key}] and [${indexBalance.key}] must not both be zero`);
  }
  const stray = [...settings.under(forcedAwareness.key).keys()].find((name) => !name.endsWith('.values'));
  if (stray !== undefined) throw illegalArgument(`unknown setting [${forcedAwareness.key}${stray}]`);
}

function decimalSetting(key: string, fallback: string, min: number): Setting<number> {
  return scalarSetting(key, fallback, (text) => {
    if (/^\d*\.?\d+$/.test(text) && Number(text) >= min) return Number(text);
    throw illegalArgument(`Failed to parse value [${text}] for setting [${key}] must be >= ${min}`);
  });
}
