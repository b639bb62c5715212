import type { Broadcast } from '#shared/cluster/broadcast.js';
import { formatAddress } from '#shared/rpc/address.js';
import type { Logger } from '#shared/runtime/runtime.js';
import type { Settings } from '#shared/settings/setting.js';
import { nodeSettings } from '../settings/node-settings.js';
import type { Teardown } from '../teardown.js';
import { NatsBroadcast } from './nats-broadcast.js';

/** Without NATS every broadcast is lost, which the cluster takes as it would an outage. */
const NO_BROADCAST: Broadcast = { publish() {}, subscribe() {} };

export function openBroadcast(settings: Settings, log: Logger, teardown: Teardown): Broadcast {
  const servers = settings.get(nodeSettings.natsServers).map(formatAddress);
  if (servers.length === 0) return NO_BROADCAST;
  const broadcast = new NatsBroadcast(servers, settings.get(nodeSettings.clusterName), log);
  broadcast.start();
  teardown.add(() => broadcast.stop());
  return broadcast;
}
