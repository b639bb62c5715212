import { createRequire } from 'node:module';
import { Worker } from 'node:worker_threads';
import { cancelled, shardNotAvailable, tooLarge } from '#shared/errors/common.js';
import { fromFailure, PleiadError } from '#shared/errors/error.js';
import type { MemoryPlan } from '#shared/runtime/memory-plan.js';
import type { Logger } from '#shared/runtime/runtime.js';
import { DELAY_MS_MAX } from '#shared/runtime/system.js';
import type { ThreadEvents } from '#shared/runtime/thread-pool.js';
import { Serial } from '#shared/runtime/serial.js';
import { dataSettings } from '#shared/settings/data-settings.js';
import * as cells from '../store/cache-layout.js';
import type { PageCache } from '../store/page-cache.js';
import type { SegmentFile, SegmentStore } from '../store/segment-store.js';
import { Briefing } from './briefing.js';
import { FielddataLedger } from './fielddata-ledger.js';
import { JobLine, type Waiting } from './job-line.js';
import type { JobName } from './jobs.js';
import type { ThreadData, WorkerMessage } from './protocol.js';
import { lean } from './lean.js';
import type { JobOptions } from './workers.js';

const JOB_IDS = 2 ** 30;
/** How long a cancelled job has to reach a checkpoint. */
const CANCEL_GRACE_MS = 600;

export interface Job {
  readonly name: JobName;
  readonly input: unknown;
  readonly options: JobOptions;
  readonly sparesThread: boolean;
  resolve(output: unknown): void;
  reject(error: unknown): void;
}

export interface ThreadContext {
  readonly log: Logger;
  readonly store: SegmentStore;
  readonly cache: PageCache;
  readonly memory: MemoryPlan;
  readonly niceness: number;
  /** Undefined where a job may take as long as it needs. */
  readonly jobMsMax: number | undefined;
  /** Only for jobs that change nothing. */
  readonly takesJobsAhead: boolean;
}

/** The main thread's end of one worker: it hands over jobs, and serves their reads and writes. */
export class WorkerThread {
  readonly fielddata = new FielddataLedger();
  readonly line: JobLine | undefined;
  private readonly worker: Worker;
  private readonly mailbox: Int32Array;
  private job: Job | undefined;
  private jobId = 0;
  private lastId = 0;
  private beganMs = 0;
  private unsubscribe: (() => void) | undefined;
  /** Why the store let the current job down. The worker knows only that it did. */
  private storeError: unknown;
  private causeOfDeath: Error | undefined;
  /** One for all jobs: each starts it anew. */
  private overtime: NodeJS.Timeout | undefined;
  private grace: NodeJS.Timeout | undefined;
  private readonly writes = new Serial();
  private readonly briefing: Briefing;

  constructor(
    private readonly context: ThreadContext,
    workspace: number,
    private readonly events: ThreadEvents,
  ) {
    this.mailbox = context.cache.openMailbox();
    this.briefing = new Briefing(context.cache);
    const postAhead = ({ job, id, ticket }: Waiting): void => this.post(job, id, ticket);
    const newLine = (): JobLine =>
      new JobLine(
        this.mailbox,
        () => this.nextId(),
        postAhead,
        () => this.beganMs,
      );
    this.line = context.takesJobsAhead ? newLine() : undefined;
    const { memory, niceness } = context;
    const workerData: ThreadData = { layout: context.cache.layout, mailbox: this.mailbox, workspace, memory, niceness };
    const entry = createRequire(import.meta.url).resolve('#built/services/data/workers/thread.js');
    const resourceLimits = {
      maxYoungGenerationSizeMb: memory.workerNurseryMb,
      maxOldGenerationSizeMb: memory.workerHeapMb,
    };
    this.worker = new Worker(entry, { workerData, execArgv: [], resourceLimits });
    this.worker.on('message', (message: WorkerMessage) => this.receive(message));
    this.worker.on('error', (error) => this.noteDeath(error));
    this.worker.on('exit', () => this.noteExit());
  }

  start(job: Job): void {
    this.begin(job, this.nextId());
    this.post(job, this.jobId);
  }

  forgetFile(id: number): void {
    this.fielddata.forget(id);
    this.briefing.forgetFile(id);
  }

  forgetList(id: number): void {
    this.briefing.forgetList(id);
  }

  /** Any list may hold some of the files open, and all are cheap to send again. */
  reopen(files: readonly number[]): void {
    for (const id of files) this.forgetFile(id);
    this.briefing.forgetLists();
  }

  async stop(): Promise<void> {
    await this.worker.terminate();
  }

  private nextId(): number {
    return (this.lastId = (this.lastId % JOB_IDS) + 1);
  }

  private post({ name, input, options }: Job, id: number, ticket?: number): void {
    const sent = name === 'query' ? lean(input as object) : input;
    this.worker.postMessage(lean(this.briefing.messageFor(id, name, sent, options, ticket)), options.transfer);
  }

  private begin(job: Job, id: number): void {
    this.job = job;
    this.jobId = id;
    this.beganMs = performance.now();
    this.storeError = undefined;
    this.unsubscribe = job.options.cancellation?.onCancel(() => this.cancel());
    this.overtime?.refresh();
  }

  private goOn(): void {
    const next = this.line?.advance();
    if (next === undefined) return this.events.idle();
    this.begin(next.job, next.id);
    this.events.advanced();
  }

  private cancel(): void {
    Atomics.store(this.mailbox, cells.CANCELLED_JOB, this.jobId);
    this.grace ??= setTimeout(() => this.abort(cancelled()), CANCEL_GRACE_MS).unref();
  }

  private takeJob(): Job | undefined {
    const { job } = this;
    this.job = undefined;
    this.unsubscribe?.();
    clearTimeout(this.grace);
    this.grace = undefined;
    return job;
  }

  /** Not before the thread has loaded, or a short limit would end each new thread during its first job. */
  private watchTime(): void {
    const { jobMsMax } = this.context;
    if (jobMsMax === undefined) return;
    this.overtime = setTimeout(() => this.abort(tookTooLong(jobMsMax)), Math.min(jobMsMax, DELAY_MS_MAX)).unref();
  }

  /** For a job that will not end by itself. The pool starts another thread. */
  private abort(cause: PleiadError): void {
    if (this.job === undefined || this.causeOfDeath !== undefined) return;
    this.context.log.warn({ job: this.job.name }, `a worker thread is replaced: ${cause.message}`);
    this.causeOfDeath = cause;
    void this.stop();
  }

  private noteDeath(error: NodeJS.ErrnoException): void {
    const { log, memory } = this.context;
    log.error({ err: error, job: this.job?.name }, 'a worker thread has died, and will be replaced');
    const isOutOfMemory = error.code === 'ERR_WORKER_OUT_OF_MEMORY';
    this.causeOfDeath ??= isOutOfMemory
      ? tooLarge(`the request needs more than [${memory.workerHeapMb}mb] of memory`)
      : error;
  }

  private noteExit(): void {
    const cause = (this.causeOfDeath ??= shardNotAvailable('the worker thread ended before its job did'));
    clearTimeout(this.overtime);
    this.context.cache.closeMailbox(this.mailbox);
    this.events.exited();
    // The job's caller drops its file, which must not be written to after that.
    void this.writes.run(() => this.takeJob()?.reject(cause));
  }

  private receive(message: WorkerMessage): void {
    if (message.kind === 'miss') void this.load(message.file, message.pages, message.isScan);
    else if (message.kind === 'ready') this.watchTime();
    else if (message.kind === 'fielddata') this.fielddata.add(message.file, message.field, message.bytes);
    else if (message.kind === 'pages') void this.writes.run(() => this.store(message.pages));
    else if (this.job?.options.outputFile === undefined) this.finish(message);
    else void this.writes.run(() => this.finish(message));
  }

  private finish(message: WorkerMessage): void {
    // A thread that is ending must not be taken for idle.
    if (this.causeOfDeath !== undefined) return;
    const { storeError } = this;
    const job = this.takeJob();
    if (job === undefined) return;
    this.goOn();
    if (storeError !== undefined) return job.reject(storeError);
    if (message.kind === 'done') return job.resolve(message.output);
    if (message.kind !== 'failed') return;
    if (message.stack !== undefined)
      this.context.log.error({ job: job.name, stack: message.stack }, 'a job failed unexpectedly');
    job.reject(fromFailure(message.failure));
  }

  private async load(file: SegmentFile, pages: readonly number[], isScan: boolean): Promise<void> {
    try {
      await this.context.cache.load(file, pages, isScan, this.mailbox);
      Atomics.store(this.mailbox, cells.SIGNAL, cells.LOADED);
    } catch (error) {
      this.storeError = error;
      Atomics.store(this.mailbox, cells.SIGNAL, cells.FAILED);
    }
    Atomics.notify(this.mailbox, cells.SIGNAL);
  }

  private async store(pages: Uint8Array): Promise<void> {
    const file = this.job?.options.outputFile;
    try {
      if (file !== undefined && this.storeError === undefined) await this.context.store.append(file, pages);
    } catch (error) {
      this.storeError = error;
      this.cancel();
    }
    Atomics.sub(this.mailbox, cells.UNSTORED_RUNS, 1);
    Atomics.notify(this.mailbox, cells.UNSTORED_RUNS);
  }
}

function tookTooLong(limitMs: number): PleiadError {
  const limit = `[${dataSettings.searchMsMax.key}], which is [${limitMs}ms]`;
  return new PleiadError(400, 'task_cancelled_exception', `the search ran on a shard for longer than ${limit}`);
}
