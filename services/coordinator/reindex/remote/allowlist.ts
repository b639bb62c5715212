import { illegalArgument } from '#shared/errors/common.js';
import type { RemoteHost } from '#shared/rpc/remote-host.js';
import { reindexSettings } from '#shared/settings/reindex-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';

export function checkAllowed({ hostname, port }: RemoteHost, settings: Settings): void {
  const { allowlist, whitelist } = reindexSettings;
  const address = `${hostname}:${port}`;
  const patterns = [...settings.get(allowlist), ...settings.get(whitelist)];
  if (patterns.some((pattern) => wildcardMatcher(pattern.toLowerCase())(address))) return;
  const where = settings.values.has(whitelist.key)
    ? `whitelisted in ${whitelist.key}`
    : `allowlisted in ${allowlist.key}`;
  throw illegalArgument(`[${address}] not ${where}`);
}
