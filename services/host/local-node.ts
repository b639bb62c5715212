import type { Node } from '#proto/internal/state.js';
import type { Random } from '#shared/runtime/runtime.js';
import type { Settings } from '#shared/settings/setting.js';
import type { Ports } from './ports.js';
import { nodeSettings } from './settings/node-settings.js';
import { attributesOf } from './settings/resolve-settings.js';
import { version } from './version.js';

/** The record by which the cluster knows this node. */
export function describeLocalNode(id: string, settings: Settings, ports: Ports, random: Random): Node {
  return {
    id,
    ephemeralId: random.uuid(),
    name: settings.get(nodeSettings.nodeName),
    roles: settings.get(nodeSettings.roles),
    attributes: attributesOf(settings),
    host: ports.publishHost,
    transportAddress: ports.transport.address,
    httpAddress: ports.http?.publishAddress ?? '',
    version,
  };
}
