import type { EndpointStats } from '#proto/v1/nodes.js';
import type { MemoryPlan } from '#shared/runtime/memory-plan.js';
import type { Logger } from '#shared/runtime/runtime.js';
import { connectBackend, type GatewayContext } from './backend.js';
import { Admission } from './http/admission.js';
import { type PortSecurity, RestServer } from './http/server.js';
import { infoRoute } from './routes/info.js';
import { routes } from './routes/registry.js';

export type { BrowserPolicy } from './http/browser-guard.js';

export interface GatewayOptions {
  readonly host: string;
  /** Zero for any free port. */
  readonly port: number;
  readonly security: PortSecurity;
  readonly log: Logger;
  readonly memory: MemoryPlan;
  /** The Elasticsearch version that `GET /` reports. */
  readonly reportedVersion: string;
}

export interface Gateway {
  /** `host:port`, as bound. */
  readonly address: string;
  readonly port: number;
  /** Starts answering. Requests that came earlier have waited for this. */
  serve(node: GatewayContext): void;
  requestStats(): EndpointStats[];
  /** Takes no more requests, and resolves once those under way are answered. */
  stop(): Promise<void>;
}

/** Binds the port. Serving is a second step, because the node's record, and so its view, needs the address. */
export async function startGateway(options: GatewayOptions): Promise<Gateway> {
  const { host, port, security, log, memory, reportedVersion } = options;
  const server = new RestServer([infoRoute(reportedVersion), ...routes], log, new Admission(memory), security);
  const bound = await server.listen(host, port);
  return {
    address: `${bound.family === 'IPv6' ? `[${bound.address}]` : bound.address}:${bound.port}`,
    port: bound.port,
    serve: (node) => server.serve(connectBackend(node)),
    requestStats: () => server.monitor.stats(),
    stop: () => server.stop(),
  };
}
