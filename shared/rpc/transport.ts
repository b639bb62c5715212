import { hasType, PleiadError } from '../errors/error.js';
import type { Service, ServiceDefinition } from './service.js';

/** How services reach each other. Only the host knows whether that is a direct call, gRPC or a simulation. */
export interface Transport {
  /** The service at a node's transport address. Cheap enough to call for each request. */
  connect<Definition extends ServiceDefinition>(definition: Definition, address: string): Service<Definition>;
  /** Offers a service at this node's address. */
  serve<Definition extends ServiceDefinition>(definition: Definition, service: Service<Definition>): void;
  /** Fails the calls that wait on `address`, whose node has left the cluster. A later call connects anew. */
  disconnect(address: string): void;
}

/** Nothing serves at the address, or the connection broke. The request may have been carried out. */
export function disconnected(address: string, why: string): PleiadError {
  return new PleiadError(503, 'node_disconnected_exception', `[${address}] ${why}`);
}

/** No answer came in time. The request may have been carried out. */
export function timedOut(address: string, timeoutMs: number): PleiadError {
  return new PleiadError(503, 'receive_timeout_transport_exception', `[${address}] no answer in [${timeoutMs}ms]`);
}

export function isDisconnection(error: unknown): boolean {
  return hasType(error, 'node_disconnected_exception');
}

export function isTransportFailure(error: unknown): boolean {
  return hasType(error, 'node_disconnected_exception', 'receive_timeout_transport_exception');
}
