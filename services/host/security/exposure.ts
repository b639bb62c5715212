import { isLoopback } from '#shared/rpc/address.js';
import { securitySettings } from '#shared/settings/security-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import { hasRole, isWholeCluster } from '../settings/resolve-settings.js';
import { cannotStart } from '../start-failure.js';
import { knowsItsPeers, WAYS_TO_KNOW_PEERS } from './transport-security.js';

const { password, allowUnauthenticated } = securitySettings;

/** Refuses to open a port to the network if a stranger could use it. */
export function checkExposure(settings: Settings, protocol: 'http' | 'transport', host: string): void {
  if (isLoopback(host) || settings.get(allowUnauthenticated)) return;
  const lacking = protocol === 'http' ? lackingForClients(settings) : lackingForTransport(settings);
  if (lacking.length === 0) return;
  throw cannotStart(
    `will not serve ${protocol} on [${host}] to anyone who can reach it: set ${lacking.join(', and ')}; ` +
      `or, on a network that you trust, set [${allowUnauthenticated.key}] to [true]`,
  );
}

function lackingForClients(settings: Settings): string[] {
  return settings.get(password) === '' ? [`[${password.key}]`] : [];
}

function lackingForTransport(settings: Settings): string[] {
  const servesClients = hasRole(settings, 'coordinator');
  const lacking = servesClients ? lackingForClients(settings) : [];
  // A password is enough for a whole cluster: it then takes no links at all.
  const needsPeerCheck = !(isWholeCluster(settings) && servesClients);
  return needsPeerCheck && !knowsItsPeers(settings) ? [...lacking, WAYS_TO_KNOW_PEERS] : lacking;
}
