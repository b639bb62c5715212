import { lookup } from 'node:dns/promises';
import { isIP } from 'node:net';
import { networkInterfaces } from 'node:os';
import { formatAddress, type Endpoint } from '#shared/rpc/address.js';
import type { Setting, Settings } from '#shared/settings/setting.js';
import { checkExposure } from './security/exposure.js';
import { nodeSettings } from './settings/node-settings.js';
import { cannotStart, isSystemError } from './start-failure.js';

const LOOPBACK = '127.0.0.1';
const EVERY_INTERFACE = ['0.0.0.0', '::'];
const PRIVATE_IPV4 = /^(10|192\.168|172\.(1[6-9]|2\d|3[01]))\./;

/** Elasticsearch's names for addresses. */
const SPECIAL_HOSTS = new Map<string, () => string | undefined>([
  ['_local_', () => LOOPBACK],
  ['_site_', () => outwardAddresses().find((address) => PRIVATE_IPV4.test(address))],
  ['_global_', () => outwardAddresses().find((address) => !PRIVATE_IPV4.test(address))],
]);

const PROTOCOLS = {
  http: { host: nodeSettings.httpHost, port: nodeSettings.httpPort },
  transport: { host: nodeSettings.transportHost, port: nodeSettings.transportPort },
};

type Protocol = keyof typeof PROTOCOLS;

export interface Binding {
  readonly bind: Endpoint;
  /** The host that others are told to use. */
  readonly publishHost: string;
}

/** Works out a protocol's addresses for `listen`, and says which setting to change if that fails. */
export async function bindPort<Server>(
  settings: Settings,
  protocol: Protocol,
  listen: (binding: Binding) => Promise<Server>,
): Promise<Server> {
  const own = PROTOCOLS[protocol];
  const hostSetting = hostSettingOf(settings, protocol);
  const bind = await bindEndpoint(settings, protocol);
  checkExposure(settings, protocol, bind.host);
  const publishHost = await publishHostFor(bind.host, settings);
  try {
    return await listen({ bind, publishHost });
  } catch (error) {
    if (!isSystemError(error)) throw error;
    const problem = `cannot listen on [${formatAddress(bind)}]`;
    if (error.code === 'EADDRINUSE')
      throw cannotStart(`${problem}: the port is in use; free it, or set [${own.port.key}]`);
    throw cannotStart(`${problem}: ${error.code}; check [${hostSetting.key}] and [${own.port.key}]`);
  }
}

/** Where a process on the node's own machine reaches its gRPC port. */
export async function ownTransportEndpoint(settings: Settings): Promise<Endpoint> {
  const { host, port } = await bindEndpoint(settings, 'transport');
  return { host: EVERY_INTERFACE.includes(host) ? LOOPBACK : host, port };
}

async function bindEndpoint(settings: Settings, protocol: Protocol): Promise<Endpoint> {
  const hostSetting = hostSettingOf(settings, protocol);
  const host = await resolveHost(settings.get(hostSetting), hostSetting.key);
  return { host, port: settings.get(PROTOCOLS[protocol].port) };
}

function hostSettingOf(settings: Settings, protocol: Protocol): Setting<string> {
  const own = PROTOCOLS[protocol].host;
  return settings.get(own) === '' ? nodeSettings.host : own;
}

async function publishHostFor(boundHost: string, settings: Settings): Promise<string> {
  const given = settings.get(nodeSettings.publishHost);
  const host = given === '' ? boundHost : await resolveHost(given, nodeSettings.publishHost.key);
  return EVERY_INTERFACE.includes(host) ? (outwardAddresses()[0] ?? LOOPBACK) : host;
}

async function resolveHost(host: string, settingName: string): Promise<string> {
  if (isIP(host)) return host;
  const special = SPECIAL_HOSTS.get(host);
  const address = special ? special() : await lookUp(host);
  if (address === undefined) throw cannotStart(`found no address for [${host}], given as [${settingName}]`);
  return address;
}

async function lookUp(name: string): Promise<string | undefined> {
  const found = await lookup(name, { order: 'ipv4first' }).catch(() => undefined);
  return found?.address;
}

function outwardAddresses(): string[] {
  const assigned = Object.values(networkInterfaces()).flatMap((addresses) => addresses ?? []);
  return assigned.filter(({ internal, family }) => !internal && family === 'IPv4').map(({ address }) => address);
}
