import type { Socket } from 'node:net';
import type { ConnectionInjector, sendUnaryData, Server, ServerDuplexStream, ServerUnaryCall } from '@grpc/grpc-js';
import { CallBatch, ReplyBatch } from '#proto/internal/link.js';
import { CancellationSource } from '../cancellation.js';
import type { ServiceDefinition } from '../service.js';
import type { Dispatcher } from './dispatcher.js';
import { InboundLink } from './inbound-link.js';
import { commonOptions, grpc } from './library.js';
import type { LinkLimits } from './limits.js';
import { toStatus } from './status.js';
import { encode, LINK_PATH, pathOf } from './wire.js';

const PUBLIC_PACKAGE = 'pleiad.v1.';

const unchanged = (bytes: Buffer): Buffer => bytes;

/** Speaks gRPC on accepted sockets: links for other nodes, and ordinary unary methods for the public API. */
export class GrpcServer {
  private readonly server: Server = new (grpc().Server)(commonOptions);
  private readonly injector: ConnectionInjector;
  private readonly links = new Set<InboundLink>();
  private unaryCalls = 0;

  constructor(
    private readonly dispatcher: Dispatcher,
    private readonly limits: LinkLimits,
  ) {
    this.injector = this.server.createConnectionInjector(grpc().ServerCredentials.createInsecure());
    this.server.register(
      LINK_PATH,
      (stream: ServerDuplexStream<CallBatch, ReplyBatch>) => this.serveLink(stream),
      (batch: ReplyBatch) => encode(ReplyBatch, batch),
      (bytes) => CallBatch.decode(bytes),
      'bidi',
    );
  }

  get hasUnsentReplies(): boolean {
    return this.unaryCalls > 0 || [...this.links].some((link) => link.hasUnsentReplies);
  }

  accept(socket: Socket): void {
    this.injector.injectConnection(socket);
  }

  /** Internal services are reached through links only. */
  exposeIfPublic(definition: ServiceDefinition): void {
    if (!definition.fullName.startsWith(PUBLIC_PACKAGE)) return;
    for (const method of Object.values(definition.methods)) {
      this.server.register(pathOf(definition, method), this.serveUnary.bind(this), unchanged, unchanged, 'unary');
    }
  }

  close(): void {
    this.server.forceShutdown();
  }

  private serveLink(stream: ServerDuplexStream<CallBatch, ReplyBatch>): void {
    const link = new InboundLink(stream, this.dispatcher, this.limits);
    this.links.add(link);
    link.start(() => this.links.delete(link));
  }

  private serveUnary(call: ServerUnaryCall<Buffer, Buffer>, respond: sendUnaryData<Buffer>): void {
    const cancellation = new CancellationSource();
    const remainingMs = Number(call.getDeadline()) - Date.now();
    const timeoutMs = Number.isFinite(remainingMs) ? Math.max(remainingMs, 0) : undefined;
    let answered = false;
    this.unaryCalls++;
    // gRPC reports the end of every call as a cancellation, answered or not.
    call.once('cancelled', () => {
      this.unaryCalls--;
      if (!answered) cancellation.cancel();
    });
    this.dispatcher
      .dispatch(call.getPath(), call.request, { timeoutMs, cancellation })
      .finally(() => (answered = true))
      .then(
        (response) => respond(null, response),
        (error: unknown) => respond(toStatus(error)),
      );
  }
}
