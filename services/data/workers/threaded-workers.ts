import type { ThreadPoolStats } from '#proto/v1/nodes.js';
import { WORKSPACE_BYTES } from '#shared/engine/kernels/workspace.js';
import type { MemoryPlan } from '#shared/runtime/memory-plan.js';
import { once } from '#shared/runtime/once.js';
import type { Logger } from '#shared/runtime/runtime.js';
import { type PoolSize, ThreadPool } from '#shared/runtime/thread-pool.js';
import { dataSettings } from '#shared/settings/data-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import { PageCache } from '../store/page-cache.js';
import type { SegmentStore } from '../store/segment-store.js';
import type { JobInput, JobName, JobOutput } from './jobs.js';
import type { QuickSearches } from './quick-searches.js';
import { type Job, WorkerThread } from './worker-thread.js';
import type { JobOptions, SegmentList, Workers } from './workers.js';

const SEARCH_QUEUE_MAX = 10_000;
/** With so many searches still to begin, a worker will not run dry while the main thread does one. */
const BACKLOG_MIN = 4;

type Pool = ThreadPool<Job, WorkerThread>;
type PoolName = 'search' | 'write' | 'refresh' | 'merge';

/** Long jobs have pools of their own, so that a merge holds up no refresh, and a refresh no write. */
const POOL_OF: Record<JobName, PoolName> = {
  query: 'search',
  fetch: 'search',
  survey: 'search',
  executeScript: 'search',
  transform: 'search',
  inspect: 'search',
  termVectors: 'search',
  completionSizes: 'write',
  analyze: 'write',
  update: 'write',
  readVersions: 'write',
  readDocuments: 'write',
  build: 'refresh',
  findSuperseded: 'refresh',
  sort: 'refresh',
  merge: 'merge',
  deleteForeign: 'merge',
};

/** Where cores are short, analysis gives way to searches, and to the refresh that it would only wait for. Merges go last. */
const NICENESS: Record<string, number> = { write: 4, merge: 10 };

export class ThreadedWorkers implements Workers {
  private readonly cache: PageCache;
  private quick: QuickSearches | undefined;
  /** It brings the whole engine, which a node need not load until it is searched. */
  private readonly loadQuick: () => Promise<void>;
  private readonly pools = new Map<string, Pool>();

  constructor(log: Logger, store: SegmentStore, settings: Settings, memory: MemoryPlan) {
    const sizes = poolSizes(settings, memory.threads);
    const total = sizes.reduce((sum, { threads }) => sum + threads, 0);
    this.cache = new PageCache(store, memory.pageCacheBytes, total + 1);
    this.loadQuick = once(() =>
      import('./quick-searches.js')
        .then(({ QuickSearches }) => void (this.quick = new QuickSearches(this.cache, total * WORKSPACE_BYTES, memory)))
        .catch((err: unknown) => log.warn({ err }, 'all searches will run on workers')),
    );
    let before = 0;
    for (const size of sizes) {
      const first = before;
      const jobMsMax = size.name === 'search' ? settings.get(dataSettings.searchMsMax) : undefined;
      const niceness = NICENESS[size.name] ?? 0;
      const context = {
        log,
        store,
        cache: this.cache,
        memory,
        niceness,
        jobMsMax,
        takesJobsAhead: size.name === 'search',
      };
      this.pools.set(
        size.name,
        new ThreadPool(size, (place, events) => new WorkerThread(context, (first + place) * WORKSPACE_BYTES, events)),
      );
      before += size.threads;
    }
  }

  run<Name extends JobName>(name: Name, input: JobInput<Name>, options: JobOptions): Promise<JobOutput<Name>> {
    const pool = this.pools.get(POOL_OF[name]) as Pool;
    const isQuick = name === 'query' && this.isQuick(input as JobInput<'query'>, options);
    const isDoneHere = isQuick && (this.quick?.isAlone(pool.isIdle) === true || pool.isBehindBy(BACKLOG_MIN));
    const output = isDoneHere ? this.quick?.attempt(input as JobInput<'query'>, options) : undefined;
    if (output !== undefined) return Promise.resolve(output as JobOutput<Name>);
    const sparesThread = isQuick && !isDoneHere;
    return new Promise((resolve, reject) => pool.submit({ name, input, options, sparesThread, resolve, reject }));
  }

  forget({ id }: SegmentList): void {
    this.quick?.forgetList(id);
    for (const pool of this.pools.values()) for (const thread of pool.threads) thread.forgetList(id);
  }

  fielddataOf(files: readonly number[]): Map<string, number> {
    const threads = [...this.pools.values()].flatMap((pool) => [...pool.threads]);
    const held = threads.flatMap(({ fielddata }) => files.flatMap((file) => [...fielddata.of(file)]));
    const sizes = new Map<string, number>();
    for (const [field, bytes] of held) sizes.set(field, (sizes.get(field) ?? 0) + bytes);
    return sizes;
  }

  reopen({ parts }: SegmentList): void {
    const files = parts.map(({ file }) => file.id);
    for (const pool of this.pools.values()) for (const thread of pool.threads) thread.reopen(files);
  }

  forgetFile(id: number): void {
    this.cache.forget(id);
    this.quick?.forgetFile(id);
    for (const pool of this.pools.values()) for (const thread of pool.threads) thread.forgetFile(id);
  }

  stats(): ThreadPoolStats[] {
    const pools = [...this.pools.values()].map((pool) => pool.stats());
    return pools.map((pool) =>
      pool.name === 'search' ? { ...pool, completed: pool.completed + (this.quick?.completed ?? 0) } : pool,
    );
  }

  async stop(): Promise<void> {
    await Promise.all([...this.pools.values()].map((pool) => pool.stop()));
  }

  private isQuick(input: JobInput<'query'>, options: JobOptions): boolean {
    if (this.quick === undefined) void this.loadQuick();
    return this.quick?.accepts(input, options) ?? false;
  }
}

function poolSizes(settings: Settings, byDefault: number): PoolSize[] {
  const writers = settings.get(dataSettings.writeThreads) || byDefault;
  return [
    { name: 'search', threads: settings.get(dataSettings.searchThreads) || byDefault, queueMax: SEARCH_QUEUE_MAX },
    { name: 'write', threads: writers, queueMax: Infinity },
    { name: 'refresh', threads: Math.ceil(writers / 2), queueMax: Infinity },
    { name: 'merge', threads: Math.ceil(writers / 2), queueMax: Infinity },
  ];
}
