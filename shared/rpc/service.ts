// Types that turn a generated service definition into the one interface that callers and implementations share.

export interface MessageCodec<Message> {
  encode(message: Message): { finish(): Uint8Array };
  decode(bytes: Uint8Array): Message;
}

export interface MethodDefinition {
  readonly name: string;
  readonly requestType: MessageCodec<unknown>;
  readonly responseType: MessageCodec<unknown>;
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
  /** The client's own label for the request, by which it finds its tasks. */
  readonly opaqueId?: string;
}

type MessageOf<Codec extends MessageCodec<unknown>> = ReturnType<Codec['decode']>;

/** Within a process messages are passed by reference, so neither side may change one after handing it over. */
export type Service<Definition extends ServiceDefinition> = {
  [Name in keyof Definition['methods']]: (
    request: MessageOf<Definition['methods'][Name]['requestType']>,
    call?: Call,
  ) => Promise<MessageOf<Definition['methods'][Name]['responseType']>>;
};
