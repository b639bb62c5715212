import type { Role } from '#shared/cluster/state.js';
import { illegalArgument } from '#shared/errors/common.js';
import { REMOTE_PREFIX, remoteSetting } from '#shared/settings/remote-settings.js';
import { type Setting, Settings, textSetting } from '#shared/settings/setting.js';
import type { GivenSettings } from './given-settings.js';
import { knownSettings } from './known-settings.js';
import { withPlainNatsServers } from './nats-settings.js';
import { ATTRIBUTE_PREFIX, nodeSettings } from './node-settings.js';
import { modernize } from './older-settings.js';
import { refuseEmptySecrets, withSecretFiles } from './secrets.js';

/** Merges the sources, of which a later one overrides an earlier, and checks every name and value. */
export async function resolveSettings(...sources: GivenSettings[]): Promise<Settings> {
  const layers = await Promise.all(sources.map((source) => withSecretFiles(modernize(source))));
  const settings = new Settings(withPlainNatsServers(new Map(layers.flatMap((layer) => [...layer]))));
  for (const name of settings.values.keys()) {
    const setting = settingNamed(name);
    if (!setting) throw illegalArgument(await whyUnknown(name));
    settings.get(setting);
  }
  refuseEmptySecrets(settings);
  checkDiscovery(settings);
  return settings;
}

/** With no way to find others, a node is a cluster by itself. */
export function isWholeCluster(settings: Settings): boolean {
  return settings.get(nodeSettings.natsServers).length === 0 && settings.get(nodeSettings.seedHosts).length === 0;
}

export function hasRole(settings: Settings, role: Role): boolean {
  return settings.get(nodeSettings.roles).includes(role);
}

export function attributesOf(settings: Settings): Map<string, string> {
  return new Map([...settings.under(ATTRIBUTE_PREFIX)].map(([name, value]) => [name, String(value)]));
}

function settingNamed(name: string): Setting<unknown> | undefined {
  if (name.startsWith(ATTRIBUTE_PREFIX) && name !== ATTRIBUTE_PREFIX) return textSetting(name, '');
  return name.startsWith(REMOTE_PREFIX) ? remoteSetting(name) : knownSettings.get(name);
}

async function whyUnknown(name: string): Promise<string> {
  if (name.startsWith('index.')) {
    return `setting [${name}] belongs to an index: give it when creating one, or with PUT /<index>/_settings`;
  }
  const { clusterSettingsRegistry } = await import('#shared/settings/cluster-settings.js');
  if (clusterSettingsRegistry.find(name)) {
    return `setting [${name}] belongs to the whole cluster: set it with PUT /_cluster/settings once the cluster runs`;
  }
  return `unknown setting [${name}]: pleiad --help lists the known ones`;
}

function checkDiscovery(settings: Settings): void {
  const ways = '[nats.servers] or [discovery.seed_hosts]';
  if (!isWholeCluster(settings)) {
    if (settings.get(nodeSettings.discoveryType) !== 'single-node') return;
    throw illegalArgument(`a node with [discovery.type] of [single-node] cannot have ${ways}`);
  }
  const lacking = (what: string): Error => illegalArgument(`${what}, so the node needs ${ways} to find its cluster`);
  if (!hasRole(settings, 'master')) throw lacking('[node.roles] lacks [master]');
  if (hasRole(settings, 'gateway') && !hasRole(settings, 'coordinator')) {
    throw lacking('[node.roles] has [gateway] without [coordinator]');
  }
  const ownName = settings.get(nodeSettings.nodeName);
  const other = settings.get(nodeSettings.initialMasterNodes).find((name) => name !== ownName);
  if (other !== undefined) throw lacking(`[cluster.initial_master_nodes] names another node, [${other}]`);
}
