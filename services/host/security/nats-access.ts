import { securitySettings } from '#shared/settings/security-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import type { NatsAccess } from '../discovery/nats-broadcast.js';
import { natsSettings } from '../settings/nats-settings.js';
import { natsTlsSettings, transportTlsSettings } from '../settings/tls-settings.js';
import { cannotStart } from '../start-failure.js';
import { readAuthorities, readCertificate } from './tls-files.js';

const { user, password, token } = natsSettings;

export async function natsAccessOf(settings: Settings): Promise<NatsAccess> {
  const credentials = credentialsOf(settings);
  const own = await readCertificate(settings, natsTlsSettings);
  const ca = await readAuthorities(settings, natsTlsSettings.authorities);
  if (credentials === undefined && own === undefined) checkBroadcastsAreSafe(settings);
  const isSecure = settings.get(natsTlsSettings.isEnabled) || own !== undefined || ca !== undefined;
  return { credentials, tls: isSecure ? { ...own, ca } : undefined };
}

function credentialsOf(settings: Settings): NatsAccess['credentials'] {
  const [name, pass, bearer] = [user, password, token].map((setting) => settings.get(setting));
  if (name === '' && pass === '') return bearer === '' ? undefined : { token: bearer };
  if (name !== '' && pass !== '' && bearer === '') return { user: name, pass };
  throw cannotStart(`give either both [${user.key}] and [${password.key}], or [${token.key}]`);
}

/** Mutual TLS guards the links alone. Without a secret to seal them, broadcasts are as safe as NATS is. */
function checkBroadcastsAreSafe(settings: Settings): void {
  const { isMutual } = transportTlsSettings;
  const { clusterSecret } = securitySettings;
  if (!settings.get(isMutual) || settings.get(clusterSecret) !== '') return;
  throw cannotStart(
    `[${isMutual.key}] does not guard what comes through NATS: set [${clusterSecret.key}], or credentials for NATS`,
  );
}
