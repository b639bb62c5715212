/**
 * Best-effort news for every node of one cluster name. A message may be lost, late or repeated:
 * whatever matters can also be pulled over gRPC.
 */
export interface Broadcast {
  /** Never throws. Drops a message that is too large, or that cannot be sent now. */
  publish(topic: Topic, message: Uint8Array): void;
  subscribe(topic: Topic, listener: (message: Uint8Array) => void): void;
}

/** `masters` carries the addresses of master-eligible nodes; `diffs`, each committed change of the state. */
export type Topic = 'masters' | 'diffs';
