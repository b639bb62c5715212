import { PassThrough, Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { createSecureContext } from 'node:tls';
import { Client, type ClientReadableStream, Metadata, type ServiceError } from '@grpc/grpc-js';
import { Failure } from '#proto/v1/common.js';
import { channelSecurity } from '../rpc/grpc/channel-security.js';
import { commonOptions } from '../rpc/grpc/library.js';
import { FAILURE_TRAILER } from '../rpc/grpc/status.js';
import { encode, pathOf } from '../rpc/grpc/wire.js';
import type { MethodDefinition, ServiceDefinition } from '../rpc/service.js';
import type { CallOptions, ConnectOptions } from './types.js';

interface Invocation {
  readonly path: string;
  readonly method: MethodDefinition;
  readonly request: unknown;
  readonly options: CallOptions;
}

/** One gRPC channel, and the three kinds of call on it. */
export class Connection {
  private readonly client: Client;
  private readonly authorization: string | undefined;

  constructor(address: string, { authorization, tls }: ConnectOptions) {
    const ca = tls?.ca === undefined ? undefined : Buffer.from(tls.ca);
    const security = channelSecurity(address, tls && { context: createSecureContext({ ca }), checksName: true });
    this.client = new Client(address, security.credentials, { ...commonOptions, ...security.options });
    this.authorization = authorization;
  }

  /** A function for each method of the service. `Bound` is what ./types.ts says of them. */
  bind<Bound>(service: ServiceDefinition): Bound {
    const entries = Object.entries(service.methods).map(([name, method]) => {
      const invoke = (request: unknown, options: CallOptions = {}): unknown => {
        const invocation = { path: pathOf(service, method), method, request, options };
        return method.responseStream ? this.stream(invocation) : this.unary(invocation);
      };
      return [name, invoke];
    });
    return Object.fromEntries(entries) as Bound;
  }

  close(): void {
    this.client.close();
  }

  private unary({ path, method, request, options }: Invocation): Promise<unknown> {
    return new Promise((resolve, reject) => {
      const settle = (error: ServiceError | null, response: unknown): void =>
        error ? reject(withFailure(error)) : resolve(response);
      const call = this.client.makeUnaryRequest(path, ...codecsOf(method), request, ...this.headersOf(options), settle);
      cancelOnAbort(call, options.signal);
    });
  }

  private async *stream(invocation: Invocation): AsyncIterable<unknown> {
    const { path, method, request, options } = invocation;
    const call = method.requestStream
      ? this.openDuplex(invocation)
      : this.client.makeServerStreamRequest(path, ...codecsOf(method), request, ...this.headersOf(options));
    cancelOnAbort(call, options.signal);
    let failure: Error | undefined;
    call.on('error', (error: Error) => (failure ??= error));
    try {
      // Iterating over the call itself would drop the replies that came just before a failure.
      yield* call.pipe(new PassThrough({ objectMode: true, highWaterMark: 1 }));
      if (failure !== undefined) throw withFailure(failure);
    } finally {
      call.cancel();
    }
  }

  private openDuplex({ path, method, request, options }: Invocation): ClientReadableStream<unknown> {
    const call = this.client.makeBidiStreamRequest(path, ...codecsOf(method), ...this.headersOf(options));
    // A stream of its own, so that a failure to write does not destroy what the call has read.
    const writer = new Writable({
      objectMode: true,
      highWaterMark: 1,
      write: (message, _, done) => call.write(message, done),
    });
    call.once('status', () => writer.destroy());
    pipeline(request as AsyncIterable<unknown>, writer).then(
      () => call.end(),
      (error: unknown) => {
        call.emit('error', error);
        call.cancel();
      },
    );
    return call;
  }

  private headersOf({ timeoutMs, opaqueId }: CallOptions): [Metadata, { deadline: number }] {
    const metadata = new Metadata();
    if (this.authorization !== undefined) metadata.set('authorization', this.authorization);
    if (opaqueId !== undefined) metadata.set('x-opaque-id', opaqueId);
    return [metadata, { deadline: Date.now() + (timeoutMs ?? Infinity) }];
  }
}

function codecsOf({
  requestType,
  responseType,
}: MethodDefinition): [(request: unknown) => Buffer, (bytes: Buffer) => unknown] {
  return [(request) => encode(requestType, requestType.create(request)), (bytes) => responseType.decode(bytes)];
}

function cancelOnAbort(call: NodeJS.EventEmitter & { cancel(): void }, signal: AbortSignal | undefined): void {
  const cancel = (): void => call.cancel();
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  call.once('status', () => signal?.removeEventListener('abort', cancel));
}

function withFailure(error: Error & Partial<ServiceError>): Error {
  const encoded = error.metadata?.get(FAILURE_TRAILER).at(0);
  return encoded instanceof Buffer ? Object.assign(error, { failure: Failure.decode(encoded) }) : error;
}
