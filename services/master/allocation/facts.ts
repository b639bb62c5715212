import type { DiskUsageResponse, StoredCopy } from '#proto/internal/data.js';
import type { IndexState, Node } from '#proto/internal/state.js';

/** What allocation needs to know besides the cluster state. */
export interface Facts {
  readonly nowMs: number;
  readonly disks: Disks;
  readonly stores: Stores;
  newAllocationId(): string;
}

export interface Stores {
  /** What a node has on disk of a shard that lacks its primary. */
  find(index: IndexState, shard: number, node: Node): StoredCopy | 'none' | 'unknown';
}

/** How `DiskUsageResponse` names a shard. */
export function shardKey(indexUuid: string, shard: number): string {
  return `${indexUuid}/${shard}`;
}

/** What the data nodes last said of their disks. */
export class Disks {
  /** By shard key, the size of the largest copy: what a new one will grow to. */
  readonly shardBytes = new Map<string, number>();
  /** By node id, the size of all its copies. */
  readonly heldBytes = new Map<string, number>();

  constructor(readonly byNode: ReadonlyMap<string, DiskUsageResponse> = new Map()) {
    for (const [nodeId, usage] of byNode) {
      let heldBytes = 0;
      for (const [key, bytes] of usage.shardBytes) {
        this.shardBytes.set(key, Math.max(bytes, this.shardBytes.get(key) ?? 0));
        heldBytes += bytes;
      }
      this.heldBytes.set(nodeId, heldBytes);
    }
  }
}
