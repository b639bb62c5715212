import { formatAddress } from '#shared/rpc/address.js';
import { GrpcTransport } from '#shared/rpc/grpc/grpc-transport.js';
import { planMemory } from '#shared/runtime/memory-plan.js';
import type { Logger } from '#shared/runtime/runtime.js';
import type { Settings } from '#shared/settings/setting.js';
import type { Gateway } from '../gateway/index.js';
import { bindPort } from './network.js';
import { browserPolicyOf } from './security/browser-policy.js';
import { readCertificate } from './security/tls-files.js';
import { transportSecurityOf } from './security/transport-security.js';
import { nodeSettings } from './settings/node-settings.js';
import { hasRole } from './settings/resolve-settings.js';
import { httpTlsSettings } from './settings/tls-settings.js';
import { HttpConnections } from './stats/http-connections.js';
import type { Teardown } from './teardown.js';

export interface HttpPort {
  readonly gateway: Gateway;
  readonly publishAddress: string;
  readonly url: string;
  readonly connections: HttpConnections;
}

export interface Ports {
  readonly transport: GrpcTransport;
  readonly publishHost: string;
  /** Undefined on a node that is no gateway. */
  readonly http: HttpPort | undefined;
}

/** Comes before the services: a port in use then costs nothing, and port 0 has become the number that they announce. */
export async function openPorts(settings: Settings, log: Logger, teardown: Teardown): Promise<Ports> {
  const security = await transportSecurityOf(settings);
  const http = hasRole(settings, 'gateway') ? await openHttpPort(settings, log, teardown) : undefined;
  return bindPort(settings, 'transport', async ({ bind, publishHost }) => {
    const transport = await GrpcTransport.listen({ bind, publishHost, log, security });
    teardown.add(() => transport.close());
    return { transport, publishHost, http };
  });
}

async function openHttpPort(settings: Settings, log: Logger, teardown: Teardown): Promise<HttpPort> {
  const { startGateway } = await import('../gateway/index.js');
  const tls = await readCertificate(settings, httpTlsSettings);
  return bindPort(settings, 'http', async ({ bind, publishHost }) => {
    const reportedVersion = settings.get(nodeSettings.reportedVersion);
    const security = { tls, browsers: browserPolicyOf(settings, bind.host) };
    const gateway = await startGateway({ ...bind, security, log, memory: planMemory(settings), reportedVersion });
    teardown.add(() => gateway.stop());
    const connections = new HttpConnections(gateway.port);
    teardown.add(() => connections.stop());
    const publishAddress = formatAddress({ host: publishHost, port: gateway.port });
    return { gateway, connections, publishAddress, url: `${tls ? 'https' : 'http'}://${publishAddress}` };
  });
}
