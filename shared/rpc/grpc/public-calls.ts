import type { EventEmitter } from 'node:events';
import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { sendUnaryData, Server, ServerDuplexStream, ServerUnaryCall, ServerWritableStream } from '@grpc/grpc-js';
import { PleiadError } from '../../errors/error.js';
import { CancellationSource } from '../cancellation.js';
import type { Call, MethodDefinition, ServiceDefinition, StreamingService } from '../service.js';
import type { Dispatcher } from './dispatcher.js';
import { PUBLIC_REQUEST_BYTES_MAX } from './limits.js';
import { toStatus } from './status.js';
import { decodeRequest, encodeWithinLimit, pathOf } from './wire.js';

type UnaryCall = ServerUnaryCall<Buffer, Buffer>;
type StreamCall = ServerWritableStream<Buffer, Buffer> | ServerDuplexStream<Buffer, Buffer>;
type StreamHandler = (request: unknown, call: Call) => AsyncIterable<unknown>;

const unchanged = (bytes: Buffer): Buffer => bytes;

/** Serves the public API to gRPC clients, as ordinary methods. */
export class PublicCalls {
  /** Unary calls whose replies have not left yet. A stream may stay open for ever, and does not count. */
  unanswered = 0;

  constructor(
    private readonly server: Server,
    private readonly dispatcher: Dispatcher,
  ) {}

  expose(definition: ServiceDefinition): void {
    for (const method of Object.values(definition.methods)) {
      this.server.register(pathOf(definition, method), this.serveUnary.bind(this), unchanged, unchanged, 'unary');
    }
  }

  exposeStreams(definition: ServiceDefinition, service: StreamingService<ServiceDefinition>): void {
    for (const [name, method] of Object.entries(definition.methods)) {
      const serve = (stream: StreamCall): void => void this.serveStream(stream, method, service[name]);
      const kind = method.requestStream ? 'bidi' : 'serverStream';
      this.server.register(pathOf(definition, method), serve, unchanged, unchanged, kind);
    }
  }

  private serveUnary(unary: UnaryCall, respond: sendUnaryData<Buffer>): void {
    this.unanswered++;
    unary.once('cancelled', () => this.unanswered--);
    withCall(unary, (call) => this.dispatcher.dispatch(unary.getPath(), withinLimit(unary.request), call)).then(
      (response) => respond(null, response),
      (error: unknown) => respond(toStatus(error)),
    );
  }

  private async serveStream(stream: StreamCall, method: MethodDefinition, handle: StreamHandler): Promise<void> {
    const { dispatcher } = this;
    const decode = (bytes: Buffer): unknown => {
      dispatcher.checkAccepting();
      return decodeRequest(method, withinLimit(bytes));
    };
    async function* requests(duplex: ServerDuplexStream<Buffer, Buffer>): AsyncIterable<unknown> {
      for await (const bytes of duplex.iterator({ destroyOnReturn: false })) yield decode(bytes as Buffer);
    }
    async function* responses(call: Call): AsyncIterable<Buffer> {
      const request = 'request' in stream ? decode(stream.request) : requests(stream);
      for await (const response of handle(request, call)) yield encodeWithinLimit(method.responseType, response);
    }
    try {
      await withCall(stream, (call) => pipeline(responses(call), stream as Writable, { end: false }));
      stream.end();
    } catch (error) {
      stream.emit('error', toStatus(error));
    }
  }
}

/**
 * Gives `work` the client's identity and cancellation. gRPC cancels a call at its deadline. As a timeout of each hop, the
 * deadline could strike there first, and the client would be told of failed shards, or get the hits of the others.
 */
async function withCall<Result>(
  surface: EventEmitter & Pick<UnaryCall, 'metadata'>,
  work: (call: Call) => Promise<Result>,
): Promise<Result> {
  const cancellation = new CancellationSource();
  const header = (name: string): string | undefined => surface.metadata.get(name).at(0)?.toString();
  const caller = { opaqueId: header('x-opaque-id'), authorization: header('authorization') };
  // gRPC reports the end of every call as a cancellation, answered or not.
  const cancel = (): void => cancellation.cancel();
  surface.once('cancelled', cancel);
  try {
    return await work({ cancellation, caller });
  } finally {
    surface.off('cancelled', cancel);
  }
}

function withinLimit(request: Buffer): Buffer {
  if (request.length <= PUBLIC_REQUEST_BYTES_MAX) return request;
  throw new PleiadError(
    413,
    'content_too_long_exception',
    `request is longer than [${PUBLIC_REQUEST_BYTES_MAX}] bytes`,
  );
}
