import type { Broadcast } from '#shared/cluster/broadcast.js';
import { formatAddress } from '#shared/rpc/address.js';
import type { Logger } from '#shared/runtime/runtime.js';
import { securitySettings } from '#shared/settings/security-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import { natsAccessOf } from '../security/nats-access.js';
import { nodeSettings } from '../settings/node-settings.js';
import type { Teardown } from '../teardown.js';
import { NatsBroadcast } from './nats-broadcast.js';
import { SealedBroadcast } from './sealed-broadcast.js';

/** Without NATS every broadcast is lost, which the cluster takes as it would an outage. */
const NO_BROADCAST: Broadcast = { publish() {}, subscribe() {} };

export async function openBroadcast(settings: Settings, log: Logger, teardown: Teardown): Promise<Broadcast> {
  const servers = settings.get(nodeSettings.natsServers).map(formatAddress);
  if (servers.length === 0) return NO_BROADCAST;
  const access = await natsAccessOf(settings);
  const broadcast = new NatsBroadcast(servers, settings.get(nodeSettings.clusterName), log, access);
  broadcast.start();
  teardown.add(() => broadcast.stop());

  const secret = settings.get(securitySettings.clusterSecret);
  if (secret === '') return broadcast;
  let hasWarned = false;
  return new SealedBroadcast(broadcast, secret, () => {
    if (!hasWarned) log.warn(`ignoring broadcasts from a node with another [${securitySettings.clusterSecret.key}]`);
    hasWarned = true;
  });
}
