// Types that turn a generated service definition into the one interface that callers and implementations share.
import type { Caller } from '#proto/internal/link.js';
import type { Access } from '../security/access/access.js';

export interface MessageCodec<Message> {
  encode(message: Message): { finish(): Uint8Array };
  decode(bytes: Uint8Array): Message;
}

export interface MethodDefinition {
  readonly name: string;
  readonly requestType: MessageCodec<unknown> & { create(fields?: unknown): unknown };
  readonly requestStream: boolean;
  readonly responseType: MessageCodec<unknown>;
  readonly responseStream: boolean;
}

export interface ServiceDefinition {
  readonly fullName: string;
  readonly methods: Readonly<Record<string, MethodDefinition>>;
}

/** Tells a handler that its caller has gone. Lighter than an AbortSignal, which every search would pay for. */
export interface Cancellation {
  readonly cancelled: boolean;
  /** Calls `listener` once on cancellation, unless the returned function is called first. */
  onCancel(listener: () => void): () => void;
}

export interface Call {
  /** Between processes, the call fails with `receive_timeout_transport_exception` after this long. */
  readonly timeoutMs?: number;
  readonly cancellation?: Cancellation;
  readonly caller?: Caller;
  /** The caller's rights, where calls are authenticated. It does not leave the process. */
  readonly access?: Access;
}

type MessageOf<Codec extends MessageCodec<unknown>> = ReturnType<Codec['decode']>;

/** Within a process messages are passed by reference, so neither side may change one after handing it over. */
export type Service<Definition extends ServiceDefinition> = {
  [Name in keyof Definition['methods']]: (
    request: MessageOf<Definition['methods'][Name]['requestType']>,
    call?: Call,
  ) => Promise<MessageOf<Definition['methods'][Name]['responseType']>>;
};

type RequestsOf<Method extends MethodDefinition> = Method['requestStream'] extends true
  ? AsyncIterable<MessageOf<Method['requestType']>>
  : MessageOf<Method['requestType']>;

/** A service whose every method answers with a stream. Only clients call one: no stream runs between services. */
export type StreamingService<Definition extends ServiceDefinition> = {
  [Name in keyof Definition['methods']]: (
    request: RequestsOf<Definition['methods'][Name]>,
    call: Call,
  ) => AsyncIterable<MessageOf<Definition['methods'][Name]['responseType']>>;
};
