import type { ThreadPoolStats } from '#proto/v1/nodes.js';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import { illegalArgument } from '#shared/errors/common.js';
import { planMemory } from '#shared/runtime/memory-plan.js';
import type { Logger } from '#shared/runtime/runtime.js';
import { ThreadPool } from '#shared/runtime/thread-pool.js';
import { ingestSettings } from '#shared/settings/ingest-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import { IngestThread, type Job } from './ingest-thread.js';
import type { JobName, Jobs, Obstacle } from './protocol.js';

const HEAP_MB_MAX = 1024;
const QUEUE_MAX = 10_000;
/** A document goes on to `on_failure` after a search was interrupted, but not this many times. */
const INTERRUPTIONS_PER_DOCUMENT = 3;

export class IngestWorkers {
  private readonly pool: ThreadPool<Job, IngestThread>;

  constructor(log: Logger, settings: Settings, view: ClusterView) {
    const memory = planMemory(settings);
    const heapMb = Math.min(memory.workerHeapMb, HEAP_MB_MAX);
    const threads = settings.get(ingestSettings.threads) || memory.threads;
    const context = { log, view, heapMb, searchMsMax: settings.get(ingestSettings.searchMsMax) };
    const size = { name: 'ingest', threads, queueMax: QUEUE_MAX };
    this.pool = new ThreadPool(size, (_, events) => new IngestThread(context, events));
  }

  /** A job has no effects, so one that loses its thread starts over, behind those that have waited meanwhile. */
  run<Name extends JobName>(name: Name, input: Jobs[Name]['input']): Promise<Jobs[Name]['output']> {
    return new Promise((resolve, reject) => {
      const obstacles: Obstacle[] = [];
      const retry = (obstacle: Obstacle): void => {
        const earlier = obstacles.filter(({ document }) => document === obstacle.document);
        if (earlier.some(({ search }) => search === 0)) return reject(illegalArgument(obstacle.reason));
        obstacles.push(earlier.length + 1 < INTERRUPTIONS_PER_DOCUMENT ? obstacle : { ...obstacle, search: 0 });
        this.pool.submit(job);
      };
      const job: Job = { name, input, obstacles, resolve, reject, retry };
      this.pool.submit(job);
    });
  }

  stats(): ThreadPoolStats {
    return this.pool.stats();
  }

  stop(): Promise<void> {
    return this.pool.stop();
  }
}
