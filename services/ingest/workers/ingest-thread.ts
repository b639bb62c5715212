import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import type { ClusterView } from '#shared/cluster/cluster-view.js';
import { illegalArgument, shardNotAvailable } from '#shared/errors/common.js';
import { fromFailure } from '#shared/errors/error.js';
import type { Logger } from '#shared/runtime/runtime.js';
import type { ThreadEvents } from '#shared/runtime/thread-pool.js';
import {
  type Definitions,
  type JobMessage,
  type JobName,
  type JobReply,
  NO_DOCUMENT,
  type Obstacle,
} from './protocol.js';
import { Watchdog } from './watchdog.js';

export interface Job {
  readonly name: JobName;
  readonly input: unknown;
  readonly obstacles: readonly Obstacle[];
  resolve(output: unknown): void;
  reject(error: unknown): void;
  /** A document has cost the job its thread. */
  retry(obstacle: Obstacle): void;
}

export interface ThreadContext {
  readonly log: Logger;
  readonly view: ClusterView;
  readonly searchMsMax: number;
  readonly heapMb: number;
}

/** The main thread's end of one ingest worker. */
export class IngestThread {
  private readonly worker: Worker;
  private readonly watchdog: Watchdog;
  private job: Job | undefined;
  /** What the worker has been sent. */
  private definitions: Definitions | undefined;

  constructor(
    private readonly context: ThreadContext,
    private readonly events: ThreadEvents,
  ) {
    this.watchdog = new Watchdog(context.searchMsMax);
    const entry = createRequire(import.meta.url).resolve('#built/services/ingest/workers/thread.js');
    const resourceLimits = { maxYoungGenerationSizeMb: 16, maxOldGenerationSizeMb: context.heapMb };
    this.worker = new Worker(entry, { workerData: this.watchdog.cells, execArgv: [], resourceLimits });
    this.worker.on('message', (reply: JobReply) => this.finish(reply));
    this.worker.on('error', (error) => this.fail(error));
    this.worker.on('exit', () => {
      this.takeJob()?.reject(shardNotAvailable('the ingest thread ended before its job did'));
      events.exited();
    });
  }

  start(job: Job): void {
    const { pipelines, scripts } = this.context.view.state;
    const isCurrent = pipelines === this.definitions?.pipelines && scripts === this.definitions.scripts;
    this.definitions = { pipelines, scripts };
    this.job = job;
    this.watchdog.start((obstacle) => {
      void this.stop();
      this.takeJob()?.retry(obstacle);
    });
    const { name, input, obstacles } = job;
    const message: JobMessage = { name, input, obstacles, definitions: isCurrent ? undefined : this.definitions };
    this.worker.postMessage(message);
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }

  private finish(reply: JobReply): void {
    const job = this.takeJob();
    // The reply has crossed with the watchdog's verdict.
    if (job === undefined) return;
    if ('failure' in reply) job.reject(fromFailure(reply.failure));
    else job.resolve(reply.output);
    this.events.idle();
  }

  private fail(error: NodeJS.ErrnoException): void {
    const job = this.takeJob();
    if (error.code !== 'ERR_WORKER_OUT_OF_MEMORY') {
      this.context.log.error({ err: error }, 'an ingest thread has died');
      return job?.reject(error);
    }
    const { document } = this.watchdog;
    const reason = `the pipeline needs more than [${this.context.heapMb}mb] of memory`;
    if (document === NO_DOCUMENT) job?.reject(illegalArgument(reason));
    else job?.retry({ document, search: 0, reason });
  }

  private takeJob(): Job | undefined {
    const { job } = this;
    this.job = undefined;
    this.watchdog.stop();
    return job;
  }
}
