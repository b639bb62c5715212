import { hostname } from 'node:os';
import type { Role } from '#shared/cluster/state.js';
import { illegalArgument } from '#shared/errors/common.js';
import { parseAddress, type Endpoint } from '#shared/rpc/address.js';
import {
  choiceSetting,
  integerSetting,
  listSetting,
  scalarSetting,
  textSetting,
  type Setting,
} from '#shared/settings/setting.js';

export const ROLES: readonly Role[] = ['gateway', 'coordinator', 'ingest', 'data', 'master'];

export const ATTRIBUTE_PREFIX = 'node.attr.';

const TRANSPORT_PORT = 9300;
const NATS_PORT = 4222;

function nameSetting(key: string, fallback: string): Setting<string> {
  return scalarSetting(key, fallback, (text) => {
    if (text.trim() === '') throw illegalArgument(`setting [${key}] must not be empty`);
    return text;
  });
}

function versionSetting(key: string, fallback: string): Setting<string> {
  return scalarSetting(key, fallback, (text) => {
    if (/^\d+\.\d+\.\d+$/.test(text)) return text;
    throw illegalArgument(`setting [${key}] must be a version such as [${fallback}], not [${text}]`);
  });
}

/** The items are not quoted in the error, since a URL given by mistake may hold a password. */
function endpointsSetting(key: string, defaultPort: number): Setting<Endpoint[]> {
  const list = listSetting(key);
  const parseItem = (item: string, index: number): Endpoint => {
    const endpoint = parseAddress(item, defaultPort);
    if (!endpoint) throw illegalArgument(`item ${index + 1} of setting [${key}] is neither [host] nor [host:port]`);
    return endpoint;
  };
  return { ...list, parse: (value) => list.parse(value).map(parseItem) };
}

function rolesSetting(key: string): Setting<Role[]> {
  const list = listSetting(key, ROLES);
  const role = choiceSetting(key, 'data', ROLES);
  return {
    ...list,
    parse(value) {
      // A flag may spell a list as a file does: `[master, "data"]`.
      const names = list.parse(typeof value === 'string' ? value.replace(/^\[|\]$|"/g, '') : value);
      // No role at all is Elasticsearch's coordinating-only node.
      if (names.length === 0) return ['gateway', 'coordinator'];
      return [...new Set(names.map((name) => role.parse(name)))];
    },
  };
}

/** What the host itself reads. An empty host falls back on `network.host`. */
export const nodeSettings = {
  clusterName: nameSetting('cluster.name', 'pleiad'),
  nodeName: nameSetting('node.name', hostname()),
  roles: rolesSetting('node.roles'),
  dataPath: nameSetting('path.data', 'data'),
  repositoryPaths: listSetting('path.repo'),
  host: nameSetting('network.host', '127.0.0.1'),
  publishHost: textSetting('network.publish_host', ''),
  httpHost: textSetting('http.host', ''),
  httpPort: integerSetting('http.port', 9200, 0, 65_535),
  reportedVersion: versionSetting('http.reported_version', '8.19.0'),
  transportHost: textSetting('transport.host', ''),
  transportPort: integerSetting('transport.port', TRANSPORT_PORT, 0, 65_535),
  natsServers: endpointsSetting('nats.servers', NATS_PORT),
  seedHosts: endpointsSetting('discovery.seed_hosts', TRANSPORT_PORT),
  discoveryType: choiceSetting('discovery.type', 'multi-node', ['multi-node', 'single-node']),
  initialMasterNodes: listSetting('cluster.initial_master_nodes'),
  logLevel: choiceSetting('logger.level', 'info', ['trace', 'debug', 'info', 'warn', 'error', 'off']),
};
