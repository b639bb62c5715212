import { unescape } from 'node:querystring';
import { illegalArgument } from '#shared/errors/common.js';
import { listSetting, secretSetting, textSetting } from '#shared/settings/setting.js';
import type { GivenSettings } from './given-settings.js';
import { nodeSettings } from './node-settings.js';
import { natsTlsSettings } from './tls-settings.js';

export const natsSettings = {
  user: textSetting('nats.user', ''),
  password: secretSetting('nats.password'),
  token: secretSetting('nats.token'),
};

const SERVERS = nodeSettings.natsServers.key;
const URL_PARTS = /^(?:(?<scheme>nats|tls):\/\/)?(?:(?<name>[^:]*)(?::(?<password>.*))?@)?(?<address>[^@]*)$/s;

/** Moves what a URL says besides its address into settings of their own, so that the list of servers holds no secret. */
export function withPlainNatsServers(given: GivenSettings): GivenSettings {
  const servers = given.get(SERVERS);
  if (servers === undefined) return given;
  const plain = new Map(given);
  const put = (name: string, value: string): void => {
    if ((plain.get(name) ?? value) !== value) throw illegalArgument(`[${SERVERS}] gives a second value for [${name}]`);
    plain.set(name, value);
  };
  const addresses = listSetting(SERVERS)
    .parse(servers)
    .map((url) => {
      const { scheme, name, password, address = url } = URL_PARTS.exec(url)?.groups ?? {};
      if (scheme === 'tls') put(natsTlsSettings.isEnabled.key, 'true');
      if (name !== undefined)
        put((password === undefined ? natsSettings.token : natsSettings.user).key, unescape(name));
      if (password !== undefined) put(natsSettings.password.key, unescape(password));
      return address;
    });
  return plain.set(SERVERS, addresses);
}
