import { randomUUID } from 'node:crypto';
import { createSecureContext } from 'node:tls';
import type { TransportSecurity } from '#shared/rpc/grpc/grpc-transport.js';
import { PeerTrust } from '#shared/rpc/grpc/peer-trust.js';
import { securitySettings } from '#shared/settings/security-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import { isWholeCluster } from '../settings/resolve-settings.js';
import { transportTlsSettings } from '../settings/tls-settings.js';
import { cannotStart } from '../start-failure.js';
import { readAuthorities, readCertificate } from './tls-files.js';

const { password, clusterSecret, remoteSecret } = securitySettings;
const { certificate, authorities, verificationMode, isMutual } = transportTlsSettings;

export const WAYS_TO_KNOW_PEERS = `[${clusterSecret.key}] or [${isMutual.key}]`;

export function knowsItsPeers(settings: Settings): boolean {
  return settings.get(clusterSecret) !== '' || settings.get(isMutual);
}

export async function transportSecurityOf(settings: Settings): Promise<TransportSecurity> {
  const trust = peerTrustOf(settings);
  const own = await readCertificate(settings, transportTlsSettings);
  const ca = await readAuthorities(settings, authorities);
  if (settings.get(isMutual) && ca === undefined) throw cannotStart(`[${isMutual.key}] needs [${authorities.key}]`);
  if (own === undefined) {
    if (ca !== undefined) throw cannotStart(`[${authorities.key}] needs [${certificate.key}]`);
    return { trust };
  }
  const checksName = settings.get(verificationMode) === 'full';
  if (!checksName && ca === undefined) throw cannotStart(`[${verificationMode.key}] needs [${authorities.key}]`);
  return {
    trust,
    // Clients of the public API share the port and have no certificate. So it is a link that is refused, not a socket.
    serverTls: { ...own, ca, requestCert: settings.get(isMutual), rejectUnauthorized: false },
    clientTls: { context: createSecureContext({ ...own, ca }), checksName },
  };
}

function peerTrustOf(settings: Settings): PeerTrust {
  const given = {
    clusterSecret: settings.get(clusterSecret) || undefined,
    remoteSecret: settings.get(remoteSecret) || undefined,
    needsCertificate: settings.get(isMutual),
  };
  const guard = [password, remoteSecret].find((setting) => settings.get(setting) !== '');
  if (guard === undefined || knowsItsPeers(settings)) return new PeerTrust(given);
  // A node that is a whole cluster has no peers, so its secret is one that nobody knows.
  if (isWholeCluster(settings)) return new PeerTrust({ ...given, clusterSecret: randomUUID() });
  throw cannotStart(`[${guard.key}] needs ${WAYS_TO_KNOW_PEERS} on every node, or anyone could get round it as a node`);
}
