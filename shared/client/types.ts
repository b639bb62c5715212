// The client's types. They are published, so they may refer only to the public messages.
import type { ClusterServiceDefinition } from '#proto/v1/cluster.js';
import type { Failure } from '#proto/v1/common.js';
import type { BulkRequest, BulkResponse, DeepPartial, DocumentServiceDefinition } from '#proto/v1/documents.js';
import type { IndexServiceDefinition } from '#proto/v1/indices.js';
import type { SearchRequest, SearchResponse, SearchServiceDefinition } from '#proto/v1/search.js';

export interface ConnectOptions {
  /** As in HTTP: `Basic ...` or `ApiKey ...`. */
  readonly authorization?: string;
  /** Turns TLS on. `ca` is in PEM; without it, the usual authorities are trusted. */
  readonly tls?: { readonly ca?: Uint8Array | string };
}

export interface CallOptions {
  /** The call's deadline, from now. */
  readonly timeoutMs?: number;
  readonly signal?: AbortSignal;
  /** Names the call in the servers' logs and tasks. */
  readonly opaqueId?: string;
}

/** What a failed call throws. */
export interface CallError extends Error {
  /** The gRPC status code. */
  readonly code: number;
  /** Unset if the call failed on its way. */
  readonly failure?: Failure;
}

interface Method {
  readonly requestType: { create(): unknown };
  readonly responseType: { create(): unknown };
}

/** A request may leave out any field. */
export type Methods<Definition extends { readonly methods: Readonly<Record<string, Method>> }> = {
  readonly [Name in keyof Definition['methods']]: (
    request: DeepPartial<ReturnType<Definition['methods'][Name]['requestType']['create']>>,
    options?: CallOptions,
  ) => Promise<ReturnType<Definition['methods'][Name]['responseType']['create']>>;
};

export interface Streams {
  bulk(
    requests: Iterable<DeepPartial<BulkRequest>> | AsyncIterable<DeepPartial<BulkRequest>>,
    options?: CallOptions,
  ): AsyncIterable<BulkResponse>;
  scroll(request: DeepPartial<SearchRequest>, options?: CallOptions): AsyncIterable<SearchResponse>;
}

export interface Client {
  readonly documents: Methods<typeof DocumentServiceDefinition>;
  readonly search: Methods<typeof SearchServiceDefinition>;
  readonly indices: Methods<typeof IndexServiceDefinition>;
  readonly cluster: Methods<typeof ClusterServiceDefinition>;
  /** Leaving a loop over a stream cancels it. */
  readonly streams: Streams;
  close(): void;
}
