// Settings of earlier Elasticsearch releases, and of OpenSearch, that people still have in their files.
import type { Role } from '#shared/cluster/state.js';
import { illegalArgument } from '#shared/errors/common.js';
import { booleanSetting, Settings, type SettingValue } from '#shared/settings/setting.js';
import type { GivenSettings } from './given-settings.js';
import { nodeSettings, ROLES } from './node-settings.js';

const { seedHosts, initialMasterNodes, transportPort, roles } = nodeSettings;

const RENAMED = new Map([
  ['discovery.zen.ping.unicast.hosts', seedHosts.key],
  ['cluster.initial_cluster_manager_nodes', initialMasterNodes.key],
  ['transport.tcp.port', transportPort.key],
]);

const ROLE_SWITCHES = new Map<string, Role>([
  ['node.master', 'master'],
  ['node.data', 'data'],
  ['node.ingest', 'ingest'],
]);

/** By prefix. The first that matches applies. */
const RETIRED = new Map([
  [
    'discovery.zen.minimum_master_nodes',
    `the cluster keeps its own quorum; name the first masters in [${initialMasterNodes.key}]`,
  ],
  [
    'discovery.zen.',
    `nodes find each other through [${seedHosts.key}] or [nats.servers], and bootstrap by [${initialMasterNodes.key}]`,
  ],
  [
    'xpack.security.enabled',
    'set [security.password] to ask for credentials, or [security.allow_unauthenticated] to serve a network without',
  ],
  ['xpack.security.', 'TLS is set by [security.http.ssl.*] and [security.transport.ssl.*], with PEM files'],
  ['http.enabled', `a node serves HTTP if [${roles.key}] includes [gateway]`],
]);

/** Puts each older setting under its successor's name, or fails with that name. */
export function modernize(given: GivenSettings): GivenSettings {
  const modern = new Map<string, SettingValue>();
  for (const [name, value] of given) {
    const successor = ROLE_SWITCHES.has(name) ? roles.key : RENAMED.get(name);
    if (successor === undefined) {
      refuseIfRetired(name);
      modern.set(name, value);
    } else if (given.has(successor)) {
      throw illegalArgument(`setting [${name}] is an older form of [${successor}]: give only the latter`);
    } else {
      modern.set(successor, ROLE_SWITCHES.has(name) ? rolesLeftOn(new Settings(given)) : value);
    }
  }
  return modern;
}

function refuseIfRetired(name: string): void {
  for (const [prefix, advice] of RETIRED) {
    if (name.startsWith(prefix)) throw illegalArgument(`setting [${name}] is no longer used: ${advice}`);
  }
}

function rolesLeftOn(settings: Settings): Role[] {
  const switchedOff = [...ROLE_SWITCHES].filter(([name]) => !settings.get(booleanSetting(name, true)));
  return ROLES.filter((role) => !switchedOff.some(([, off]) => off === role));
}
