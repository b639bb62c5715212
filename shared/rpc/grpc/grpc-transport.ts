import { setTimeout as sleep } from 'node:timers/promises';
import type { TlsOptions } from 'node:tls';
import { LRUCache } from 'lru-cache';
import type { TransportStats } from '#proto/v1/nodes.js';
import type { Logger } from '../../runtime/runtime.js';
import { formatAddress, type Endpoint } from '../address.js';
import type { Call, MethodDefinition, Service, ServiceDefinition, StreamingService } from '../service.js';
import { disconnected, type Transport } from '../transport.js';
import type { ClientTls } from './channel-security.js';
import { Dispatcher } from './dispatcher.js';
import { GrpcServer, type Served } from './grpc-server.js';
import { type Lane, laneOf } from './lanes.js';
import { defaultLimits, type LinkLimits } from './limits.js';
import { Listener } from './listener.js';
import { OutboundLink } from './outbound-link.js';
import { PeerTrust } from './peer-trust.js';
import { Traffic } from './traffic.js';
import { encodeWithinLimit, pathOf } from './wire.js';

const DRAIN_POLL_MS = 10;
const DISTRUST_REPORTS = { max: 1000, ttl: 60_000 };

export interface TransportSecurity {
  readonly trust: PeerTrust;
  readonly serverTls?: TlsOptions;
  readonly clientTls?: ClientTls;
}

export interface GrpcTransportOptions {
  /** Port 0 is any that is free. */
  readonly bind: Endpoint;
  /** The host by which other nodes know this one. */
  readonly publishHost: string;
  readonly log: Logger;
  readonly limits?: LinkLimits;
  /** Without it, any peer is trusted and nothing is encrypted. */
  readonly security?: TransportSecurity;
}

type Client = Service<ServiceDefinition>;

/** Direct calls to this node's own address, and gRPC to every other. */
export class GrpcTransport implements Transport {
  readonly address: string;
  readonly boundAddress: string;
  private readonly traffic = new Traffic();
  private readonly limits: LinkLimits;
  private readonly security: TransportSecurity;
  private readonly log: Logger;
  private readonly dispatcher: Dispatcher;
  private readonly served: Served[] = [];
  /** By address. Only a cache: a client finds its link anew at each call. */
  private readonly clients = new Map<string, Map<ServiceDefinition, Client>>();
  /** By lane and address. */
  private readonly links = new Map<string, OutboundLink>();
  /** The addresses that have been warned of lately. */
  private readonly distrusted = new LRUCache<string, true>(DISTRUST_REPORTS);
  /** Made when the first connection comes. */
  private server: GrpcServer | undefined;
  /** Undefined until the node has all its services. */
  private isServing: boolean | undefined;
  private linksOpened = 0;
  private closed = false;

  static async listen(options: GrpcTransportOptions): Promise<GrpcTransport> {
    return new GrpcTransport(await Listener.bind(options.bind, options.security?.serverTls), options);
  }

  private constructor(
    private readonly listener: Listener,
    { bind, publishHost, log, limits = defaultLimits, security = { trust: new PeerTrust() } }: GrpcTransportOptions,
  ) {
    this.address = formatAddress({ host: publishHost, port: listener.port });
    this.boundAddress = formatAddress({ host: bind.host, port: listener.port });
    this.limits = limits;
    this.security = security;
    this.log = log;
    this.dispatcher = new Dispatcher(this.address, this.traffic, log);
    listener.accept(
      (socket) => (this.server ??= this.createServer()).accept(socket),
      (error) => log.warn({ err: error }, 'could not accept a connection'),
    );
  }

  connect<Definition extends ServiceDefinition>(definition: Definition, address: string): Service<Definition> {
    let clients = this.clients.get(address);
    if (!clients) this.clients.set(address, (clients = new Map<ServiceDefinition, Client>()));
    let client = clients.get(definition);
    if (!client) clients.set(definition, (client = this.createClient(definition, address)));
    return client as Service<Definition>;
  }

  serve<Definition extends ServiceDefinition>(definition: Definition, service: Service<Definition>): void {
    this.dispatcher.add(definition, service as Client);
    this.expose({ definition });
  }

  serveStreams<Definition extends ServiceDefinition>(
    definition: Definition,
    service: StreamingService<Definition>,
  ): void {
    this.expose({ definition, streams: service as StreamingService<ServiceDefinition> });
  }

  /** What grpc.health.v1 answers. */
  reportHealth(isServing: boolean): void {
    if (isServing === this.isServing) return;
    this.isServing = isServing;
    this.server?.reportHealth(isServing);
  }

  disconnect(address: string): void {
    for (const link of this.links.values()) {
      if (link.address === address) link.close('the node has left the cluster');
    }
  }

  stats(): TransportStats {
    return {
      ...this.traffic,
      inboundConnections: this.listener.openConnections,
      outboundConnectionsTotal: this.linksOpened,
    };
  }

  /** Refuses new work from other processes, and waits until the work under way is answered or the time is up. */
  async drain(timeoutMs: number): Promise<void> {
    this.dispatcher.startDraining();
    const deadline = performance.now() + timeoutMs;
    while ((this.dispatcher.runningWork > 0 || this.server?.hasUnsentReplies) && performance.now() < deadline) {
      await sleep(DRAIN_POLL_MS);
    }
  }

  /** Breaks every connection, in both directions. Calls within the process still work. */
  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.links.forEach((link) => link.close('this node is stopping'));
    this.server?.close();
    this.listener.close();
  }

  private expose(served: Served): void {
    this.served.push(served);
    this.server?.exposeIfPublic(served);
  }

  private createServer(): GrpcServer {
    const server = new GrpcServer(this.dispatcher, this.limits, this.security.trust);
    this.served.forEach((served) => server.exposeIfPublic(served));
    if (this.isServing !== undefined) server.reportHealth(this.isServing);
    return server;
  }

  private createClient(definition: ServiceDefinition, address: string): Client {
    const client: Record<string, Client[string]> = {};
    for (const [name, method] of Object.entries(definition.methods)) {
      client[name] =
        address === this.address
          ? this.localMethod(definition, method)
          : this.remoteMethod(definition, method, address);
    }
    return client;
  }

  private localMethod(definition: ServiceDefinition, method: MethodDefinition): Client[string] {
    const path = pathOf(definition, method);
    return (request: unknown, call?: Call) => this.dispatcher.invoke(path, request, call);
  }

  private remoteMethod(definition: ServiceDefinition, method: MethodDefinition, address: string): Client[string] {
    const path = pathOf(definition, method);
    const lane = laneOf(definition);
    const linkKey = `${lane} ${address}`;
    return async (request: unknown, call?: Call) => {
      const link = this.links.get(linkKey) ?? this.openLink(linkKey, lane, address);
      const response = await link.call(path, this.traffic.sent(encodeWithinLimit(method.requestType, request)), call);
      return method.responseType.decode(this.traffic.received(response));
    };
  }

  private openLink(key: string, lane: Lane, address: string): OutboundLink {
    if (this.closed) throw disconnected(address, 'this node is stopping');
    const link = new OutboundLink(address, {
      limits: this.limits,
      tls: this.security.clientTls,
      token: this.security.trust.tokenFor(lane),
      onClose: () => {
        this.links.delete(key);
        this.clients.delete(address);
      },
      onDistrust: (why) => this.reportDistrust(address, why),
    });
    this.links.set(key, link);
    this.linksOpened++;
    return link;
  }

  private reportDistrust(address: string, why: string): void {
    if (this.distrusted.has(address)) return;
    this.distrusted.set(address, true);
    this.log.warn(`cannot link to [${address}]: ${why}`);
  }
}
