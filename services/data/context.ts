import type { ShardId } from '#proto/internal/state.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import type { Repositories } from '#shared/repository/repositories.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { Disk } from '#shared/runtime/disk.js';
import type { Runtime } from '#shared/runtime/runtime.js';
import type { Throttle } from './replication/throttle.js';
import type { BufferBudget } from './shard/buffer-budget.js';
import type { Engine } from './shard/engine.js';
import type { FileHolds } from './shard/file-holds.js';
import type { DiskSpace, SegmentStore } from './store/segment-store.js';
import type { Workers } from './workers/workers.js';

/** What the outside gives a data node. The simulation gives its own of each. */
export interface DataDependencies {
  readonly runtime: Runtime;
  readonly transport: Transport;
  readonly view: ClusterView;
  readonly disk: Disk;
  readonly space: DiskSpace;
  readonly store: SegmentStore;
  readonly workers: Workers;
  readonly repositories: Repositories;
}

/** What all the shards of a node share. */
export interface DataContext extends DataDependencies {
  readonly holds: FileHolds;
  readonly buffers: BufferBudget;
  readonly recoveryThrottle: Throttle;
  /** Throws unless the node has a started copy of the shard. */
  engineOf(shard: ShardId): Engine;
}
