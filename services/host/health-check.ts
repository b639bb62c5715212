// `pleiad health`. A container runs it every few seconds, and loading the gRPC library would be most of its cost.
import { once } from 'node:events';
import { connect } from 'node:http2';
import { buffer } from 'node:stream/consumers';
import { asPleiadError } from '#shared/errors/error.js';
import { formatAddress } from '#shared/rpc/address.js';
import type { Settings } from '#shared/settings/setting.js';
import { ownTransportEndpoint } from './network.js';
import { transportTlsSettings } from './settings/tls-settings.js';

const TIMEOUT_MS = 5000;
const CHECK = { ':method': 'POST', ':path': '/grpc.health.v1.Health/Check', 'content-type': 'application/grpc' };
/** A gRPC message comes after a compression flag and four bytes of length. */
const EMPTY_REQUEST = Buffer.from([0, 0, 0, 0, 0]);
const SERVING_REPLY = Buffer.from([0, 0, 0, 0, 2, 0x08, 1]);

/** Asks the node on this machine that has these settings. Undefined if it is serving. */
export async function whyUnhealthy(settings: Settings): Promise<string | undefined> {
  const address = formatAddress(await ownTransportEndpoint(settings));
  const scheme = settings.get(transportTlsSettings.certificate) === '' ? 'http' : 'https';
  try {
    const reply = await askHealth(`${scheme}://${address}`);
    return reply.equals(SERVING_REPLY) ? undefined : `the node at [${address}] has no leader, or is stopping`;
  } catch (error) {
    return `no answer from [${address}]: ${asPleiadError(error).message}`;
  }
}

async function askHealth(url: string): Promise<Buffer> {
  const signal = AbortSignal.timeout(TIMEOUT_MS);
  // The node's certificate need not name loopback, and nothing is sent that is worth hiding.
  const session = connect(url, { rejectUnauthorized: false });
  try {
    await once(session, 'connect', { signal });
    // The call fails too, and says why.
    session.on('error', () => {});
    return await buffer(session.request({ ...CHECK, te: 'trailers' }, { signal }).end(EMPTY_REQUEST));
  } finally {
    session.destroy();
  }
}
