// `pleiad/client`: the public gRPC API, typed.
import { ClusterServiceDefinition } from '#proto/v1/cluster.js';
import { DocumentServiceDefinition } from '#proto/v1/documents.js';
import { IndexServiceDefinition } from '#proto/v1/indices.js';
import { SearchServiceDefinition } from '#proto/v1/search.js';
import { StreamServiceDefinition } from '#proto/v1/streams.js';
import { Connection } from './connection.js';
import type { Client, ConnectOptions } from './types.js';

export { Action, RefreshPolicy, VersionType, WriteResult } from '#proto/v1/documents.js';
export type { CallError, CallOptions, Client, ConnectOptions } from './types.js';

/** `address` is the `host:port` of a node with the coordinator role. It connects at the first call, and after a break. */
export function connect(address: string, options: ConnectOptions = {}): Client {
  const connection = new Connection(address, options);
  return {
    documents: connection.bind(DocumentServiceDefinition),
    search: connection.bind(SearchServiceDefinition),
    indices: connection.bind(IndexServiceDefinition),
    cluster: connection.bind(ClusterServiceDefinition),
    streams: connection.bind(StreamServiceDefinition),
    close: () => connection.close(),
  };
}
