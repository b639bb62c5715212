import type { Socket } from 'node:net';
import type { ConnectionInjector, Server, ServerDuplexStream } from '@grpc/grpc-js';
import { CallBatch, ReplyBatch } from '#proto/internal/link.js';
import type { ServiceDefinition, StreamingService } from '../service.js';
import type { Dispatcher } from './dispatcher.js';
import { InboundLink } from './inbound-link.js';
import { commonOptions, grpc } from './library.js';
import type { LinkLimits } from './limits.js';
import { type PeerTrust, TOKEN_HEADER } from './peer-trust.js';
import { PublicCalls } from './public-calls.js';
import { StandardServices } from './standard-services.js';
import { encode, LINK_PATH } from './wire.js';

const PUBLIC_PACKAGE = 'pleiad.v1.';

export interface Served {
  readonly definition: ServiceDefinition;
  /** Unset for a unary service, which the dispatcher has. */
  readonly streams?: StreamingService<ServiceDefinition>;
}

/** Speaks gRPC on accepted sockets: links for other nodes, and ordinary methods for clients. */
export class GrpcServer {
  private readonly server: Server = new (grpc().Server)(commonOptions);
  private readonly injector: ConnectionInjector;
  private readonly links = new Set<InboundLink>();
  private readonly publicCalls: PublicCalls;
  private readonly publicNames: string[] = [];
  private standard: StandardServices | undefined;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly limits: LinkLimits,
    private readonly trust: PeerTrust,
  ) {
    // If the port has TLS, its listener has seen to that.
    this.injector = this.server.createConnectionInjector(grpc().ServerCredentials.createInsecure());
    this.publicCalls = new PublicCalls(this.server, dispatcher);
    this.server.register(
      LINK_PATH,
      (stream: ServerDuplexStream<CallBatch, ReplyBatch>) => this.serveLink(stream),
      (batch: ReplyBatch) => encode(ReplyBatch, batch),
      (bytes) => CallBatch.decode(bytes),
      'bidi',
    );
  }

  get hasUnsentReplies(): boolean {
    return this.publicCalls.unanswered > 0 || [...this.links].some((link) => link.hasUnsentReplies);
  }

  accept(socket: Socket): void {
    this.injector.injectConnection(socket);
  }

  /** Internal services are reached through links only. */
  exposeIfPublic({ definition, streams }: Served): void {
    if (!definition.fullName.startsWith(PUBLIC_PACKAGE)) return;
    this.publicNames.push(definition.fullName);
    if (streams === undefined) this.publicCalls.expose(definition);
    else this.publicCalls.exposeStreams(definition, streams);
  }

  /** The first call comes once every service has been exposed. */
  reportHealth(isServing: boolean): void {
    (this.standard ??= new StandardServices(this.server, this.publicNames)).setServing(isServing);
  }

  close(): void {
    this.server.forceShutdown();
  }

  private serveLink(stream: ServerDuplexStream<CallBatch, ReplyBatch>): void {
    const verdict = this.trust.judge({
      token: stream.metadata.get(TOKEN_HEADER).at(0)?.toString(),
      hasTrustedCertificate: stream.getAuthContext()?.sslPeerCertificate !== undefined,
    });
    if ('refusal' in verdict) {
      stream.emit('error', { code: grpc().status.UNAUTHENTICATED, details: verdict.refusal });
      return;
    }
    const { dispatcher } = this;
    const dispatch =
      verdict.kind === 'node' ? dispatcher.dispatch.bind(dispatcher) : dispatcher.dispatchRemote.bind(dispatcher);
    const link = new InboundLink(stream, dispatch, this.limits);
    this.links.add(link);
    link.start(() => this.links.delete(link));
  }
}
