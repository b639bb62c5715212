import { BlockList, isIPv6 } from 'node:net';

export interface Endpoint {
  readonly host: string;
  readonly port: number;
}

const PORT_MAX = 65_535;

const LOOPBACK = new BlockList();
LOOPBACK.addSubnet('127.0.0.0', 8);
LOOPBACK.addAddress('::1', 'ipv6');

/** Whether only this machine can reach the IP address. */
export function isLoopback(address: string): boolean {
  return LOOPBACK.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}

/** `host:port`, with an IPv6 host in brackets. */
export function formatAddress({ host, port }: Endpoint): string {
  return isIPv6(host) ? `[${host}]:${port}` : `${host}:${port}`;
}

/** Reads `host`, `host:port`, `::1` or `[::1]:port`. Undefined if it is none of these. */
export function parseAddress(text: string, defaultPort: number): Endpoint | undefined {
  if (isIPv6(text)) return { host: text, port: defaultPort };
  const match = /^(?:\[(?<ipv6>.+)\]|(?<name>[\w.-]+))(?::(?<port>\d+))?$/.exec(text);
  if (!match?.groups) return undefined;
  const { ipv6, name } = match.groups;
  const port = Number(match.groups.port ?? defaultPort);
  if (port < 1 || port > PORT_MAX || (ipv6 !== undefined && !isIPv6(ipv6))) return undefined;
  return { host: ipv6 ?? name, port };
}
