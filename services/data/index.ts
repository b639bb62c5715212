import { join } from 'node:path';
import type { NodeStats } from '#proto/v1/nodes.js';
import { planMemory } from '#shared/runtime/memory-plan.js';
import { dataSettings } from '#shared/settings/data-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import type { DataDependencies } from './context.js';
import { openDataNode } from './data-node.js';
import { BallastedSpace } from './store/disk-space.js';
import { RocksStore } from './store/rocks-store.js';
import { ThreadedWorkers } from './workers/threaded-workers.js';

export interface DataOptions extends Pick<
  DataDependencies,
  'runtime' | 'transport' | 'view' | 'disk' | 'repositories'
> {
  readonly dataPath: string;
  readonly settings: Settings;
}

export interface DataRole {
  stats(): Partial<NodeStats>;
  stop(): Promise<void>;
}

/** Serves the shard copies that the cluster state assigns to this node, from RocksDB and on worker threads. */
export async function startData({
  runtime,
  transport,
  view,
  disk,
  repositories,
  dataPath,
  settings,
}: DataOptions): Promise<DataRole> {
  const memory = planMemory(settings);
  const store = new RocksStore(runtime, join(dataPath, 'segments'), memory.youngSegmentBytes);
  const space = new BallastedSpace(runtime, dataPath, settings.get(dataSettings.ballastBytes));
  const workers = new ThreadedWorkers(runtime.log, store, settings, memory);
  store.onDrop = (id) => workers.forgetFile(id);
  const closeStorage = async (): Promise<void> => {
    await workers.stop();
    await Promise.all([store.close(), space.stop()]);
  };

  try {
    await space.start();
    const dependencies = { runtime, transport, view, disk, space, store, workers, repositories };
    const { pressure, stop } = await openDataNode(dependencies, dataPath, memory);
    const stages = { coordinating: undefined, primary: pressure.primary.stats, replica: pressure.replica.stats };
    return {
      stats: () => ({
        threadPools: workers.stats(),
        indexingPressure: structuredClone({ ...stages, limitBytes: memory.writesBytes }),
      }),
      stop: () => stop().finally(closeStorage),
    };
  } catch (error) {
    await closeStorage();
    throw error;
  }
}
