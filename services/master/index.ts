import { MasterServiceDefinition } from '#proto/internal/master.js';
import { ShardStateServiceDefinition } from '#proto/internal/shard_state.js';
import { SnapshotLeaderServiceDefinition } from '#proto/internal/snapshots.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import type { Repositories } from '#shared/repository/repositories.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { Runtime } from '#shared/runtime/runtime.js';
import type { Facts } from './allocation/facts.js';
import { nodeLeft, reroute } from './allocation/reroute.js';
import type { MasterContext } from './context.js';
import type { Leadership, Placement } from './coordination/leadership.js';
import { LifecycleRunner } from './lifecycle/runner.js';
import { createMasterService } from './master-service.js';
import { createShardStateService } from './shard-state-service.js';
import { JobRunner } from './snapshots/job-runner.js';
import { createSnapshotLeaderService } from './snapshots/service.js';
import { DiskMonitor } from './watchers/disk-monitor.js';
import { RetryScheduler } from './watchers/retry-scheduler.js';
import { StoreFinder } from './watchers/store-finder.js';
import type { Watcher } from './watchers/watcher.js';

export interface MasterOptions {
  readonly runtime: Runtime;
  readonly transport: Transport;
  readonly view: ClusterView;
  readonly repositories: Repositories;
  /** Starts taking part in elections. It must not call `placement` before it returns. */
  coordinate(placement: Placement): Leadership;
}

/** Serves the requests that change the cluster state, and places shards, for as long as this node leads. */
export function startMaster({ runtime, transport, view, repositories, coordinate }: MasterOptions): { stop(): void } {
  const { clock, random } = runtime;
  const facts = (): Facts => ({
    nowMs: clock.now(),
    disks: monitor.disks,
    stores,
    newAllocationId: () => random.uuid(),
  });
  const leadership = coordinate({
    nodeLeft: (state, node) => nodeLeft(state, node.id, clock.now()),
    reroute: (state) => reroute(state, facts()),
  });

  const context: MasterContext = { runtime, transport, view, leadership, facts };
  const stores = new StoreFinder(context);
  const monitor = new DiskMonitor(context);
  let watchers: Watcher[] = [
    stores,
    monitor,
    new RetryScheduler(context),
    new JobRunner({ ...context, repositories }),
    new LifecycleRunner(context),
  ];
  leadership.subscribe(() => {
    const { state } = leadership;
    for (const watcher of watchers) {
      if (state === undefined) watcher.reset();
      else watcher.observe(state);
    }
  });

  transport.serve(MasterServiceDefinition, createMasterService(context, stores));
  transport.serve(ShardStateServiceDefinition, createShardStateService(context));
  transport.serve(SnapshotLeaderServiceDefinition, createSnapshotLeaderService({ ...context, repositories }));
  return {
    stop() {
      for (const watcher of watchers) watcher.reset();
      watchers = [];
    },
  };
}
