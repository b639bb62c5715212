import { isLoopback } from '#shared/rpc/address.js';
import type { Settings } from '#shared/settings/setting.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import type { BrowserPolicy } from '../../gateway/index.js';
import { browserSettings } from '../settings/browser-settings.js';
import { nodeSettings } from '../settings/node-settings.js';
import { cannotStart } from '../start-failure.js';

export function browserPolicyOf(settings: Settings, boundHost: string): BrowserPolicy {
  return { allowsHost: hostCheckOf(settings, boundHost), cors: corsOf(settings) };
}

/** Off loopback, a node cannot know the names that DNS and load balancers give it, unless it is told. */
function hostCheckOf(settings: Settings, boundHost: string): BrowserPolicy['allowsHost'] {
  const allowed = settings.get(browserSettings.allowedHosts);
  if (allowed.length === 0 && !isLoopback(boundHost)) return undefined;
  const { host, httpHost, publishHost } = nodeSettings;
  const own = [host, httpHost, publishHost].map((setting) => settings.get(setting)).filter((name) => name !== '');
  const matchers = [...allowed, ...own].map((pattern) => wildcardMatcher(pattern.toLowerCase()));
  return (name) => matchers.some((matches) => matches(name));
}

function corsOf(settings: Settings): BrowserPolicy['cors'] {
  const { isCorsEnabled, origins } = browserSettings;
  if (settings.values.has(origins.key) && !settings.values.has(isCorsEnabled.key)) {
    throw cannotStart(`[${origins.key}] needs [${isCorsEnabled.key}]`);
  }
  if (!settings.get(isCorsEnabled)) return undefined;
  return {
    allowsOrigin: settings.get(origins),
    methods: settings.get(browserSettings.methods).map((method) => method.toUpperCase()),
    headers: settings.get(browserSettings.headers),
    exposedHeaders: settings.get(browserSettings.exposedHeaders),
    allowsCredentials: settings.get(browserSettings.allowsCredentials),
    maxAgeSeconds: settings.get(browserSettings.maxAgeSeconds),
  };
}
