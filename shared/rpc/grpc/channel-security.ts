import { isIP } from 'node:net';
import { checkServerIdentity, type PeerCertificate, type SecureContext } from 'node:tls';
import type { ChannelCredentials, ChannelOptions } from '@grpc/grpc-js';
import { parseAddress } from '../address.js';
import { grpc } from './library.js';

const TLS_PORT = 443;

export interface ClientTls {
  /** The authorities to trust, and the certificate to show if one is asked for. */
  readonly context: SecureContext;
  /** Whether the server's certificate must name the host that was called. */
  readonly checksName: boolean;
}

export interface ChannelSecurity {
  readonly credentials: ChannelCredentials;
  readonly options: ChannelOptions;
}

/** How to call `address`: in the clear, if there is no `tls`. */
export function channelSecurity(address: string, tls: ClientTls | undefined): ChannelSecurity {
  const { credentials } = grpc();
  if (tls === undefined) return { credentials: credentials.createInsecure(), options: {} };
  const host = parseAddress(address, TLS_PORT)?.host ?? '';
  const ip = isIP(host) ? host : undefined;
  const check = (name: string, certificate: PeerCertificate): Error | undefined =>
    tls.checksName ? checkServerIdentity(ip ?? name, certificate) : undefined;
  return {
    credentials: credentials.createFromSecureContext(tls.context, { checkServerIdentity: check }),
    // The library would send an IP address as the server's name, which TLS forbids and Node objects to.
    options: ip === undefined ? {} : { 'grpc.ssl_target_name_override': 'pleiad' },
  };
}
