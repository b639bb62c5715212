import { join } from 'node:path';
import { DataServiceDefinition } from '#proto/internal/data.js';
import { ReplicationServiceDefinition } from '#proto/internal/replication.js';
import { ShardSnapshotServiceDefinition } from '#proto/internal/snapshots.js';
import { clusterSettings } from '#shared/cluster/state.js';
import type { MemoryPlan } from '#shared/runtime/memory-plan.js';
import { recoveryBytesPerSecond } from '#shared/settings/data-settings.js';
import type { DataContext, DataDependencies } from './context.js';
import { createDataService } from './data-service.js';
import { RequestCache } from './read/request-cache.js';
import { Searcher } from './read/searcher.js';
import { createReplicationService } from './replication/replication-service.js';
import { Throttle } from './replication/throttle.js';
import { BufferBudget } from './shard/buffer-budget.js';
import { FileHolds } from './shard/file-holds.js';
import { Shards } from './shards.js';
import { ShardSnapshots } from './snapshots/shard-snapshots.js';
import { Pressure } from './write/pressure.js';

/** A flush at a stop only saves the next start a replay, so it does not wait long for other copies. */
const LAST_FLUSH_WAIT_MS = 200;
/** A replica's writes have been accepted already, so it is the primaries that should refuse first. */
const REPLICA_HEADROOM = 1.5;

export interface DataNode {
  readonly pressure: { readonly primary: Pressure; readonly replica: Pressure };
  stop(): Promise<void>;
}

/** The data role, whatever its store and workers are. */
export async function openDataNode(
  dependencies: DataDependencies,
  dataPath: string,
  memory: Pick<MemoryPlan, 'indexBufferBytes' | 'requestCacheBytes' | 'writesBytes'>,
): Promise<DataNode> {
  const { runtime, transport, view, disk, store } = dependencies;
  const context: DataContext = {
    ...dependencies,
    holds: new FileHolds(store),
    buffers: new BufferBudget(memory.indexBufferBytes),
    recoveryThrottle: new Throttle(runtime.clock, () => clusterSettings(view.state).get(recoveryBytesPerSecond)),
    engineOf: (shard) => shards.require(shard).activeEngine(),
  };
  const shardsPath = join(dataPath, 'shards');
  await disk.makeDirectory(shardsPath);
  await disk.syncDirectory(dataPath);
  const shards: Shards = new Shards(context, shardsPath);
  await shards.load();

  const searcher = new Searcher(context, shards, new RequestCache(memory.requestCacheBytes));
  const pressure = {
    primary: new Pressure(memory.writesBytes),
    replica: new Pressure(memory.writesBytes * REPLICA_HEADROOM),
  };
  const unsubscribe = view.subscribe(() => {
    shards.apply(view.state);
    searcher.forgetClosedShards();
  });
  transport.serve(DataServiceDefinition, createDataService(context, shards, searcher, pressure.primary));
  transport.serve(ReplicationServiceDefinition, createReplicationService(runtime.clock, shards, pressure.replica));
  const snapshots = new ShardSnapshots(context, shards);
  transport.serve(ShardSnapshotServiceDefinition, {
    snapshotShard: (request, call) => snapshots.snapshotShard(request, call),
    runningShards: (request) => snapshots.runningShards(request),
  });
  return {
    pressure,
    async stop() {
      snapshots.close();
      const engines = [...shards.open.values()].flatMap(({ copy }) => copy.engine ?? []);
      await Promise.allSettled(engines.map(({ flusher }) => flusher.flush(false, LAST_FLUSH_WAIT_MS)));
      unsubscribe();
      searcher.close();
      await shards.close();
    },
  };
}
