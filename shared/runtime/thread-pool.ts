import type { ThreadPoolStats } from '#proto/v1/nodes.js';
import { cancelled, rejected, shardNotAvailable } from '../errors/common.js';
import type { Cancellation } from '../rpc/service.js';

/** A job that spares a thread does so only while those before it in its line keep moving. */
const STALL_MS = 5;

export interface PoolJob {
  readonly options?: { readonly cancellation?: Cancellation };
  /** Set if the main thread does such jobs too, and so takes a core. Then the pool's last thread would only get in the way. */
  readonly sparesThread?: boolean;
  reject(error: unknown): void;
}

/** The main thread's end of a worker. It runs one job at a time. */
export interface PoolThread<Job> {
  start(job: Job): void;
  stop(): Promise<void>;
  /** Set if jobs can wait at the thread itself, which then need not sleep until the main thread has heard from it. */
  readonly line?: Line<Job>;
}

/** The jobs that a busy thread has been sent ahead. */
export interface Line<Job> {
  readonly length: number;
  /** Those that the thread has not begun. It may be further on than the main thread has heard. */
  readonly backlog: number;
  readonly hasRoom: boolean;
  add(job: Job): void;
  readonly last: Job | undefined;
  /** How long the thread has been at its current job. */
  readonly busyMs: number;
  /** The last, unless the thread has begun it. */
  takeBack(): Job | undefined;
  /** For when the thread has ended. */
  takeAll(): Job[];
}

export interface ThreadEvents {
  idle(): void;
  /** It has ended a job, and gone on to the next in its line. */
  advanced(): void;
  exited(): void;
}

export interface PoolSize {
  readonly name: string;
  readonly threads: number;
  /** Infinity where those who submit jobs are bounded themselves. */
  readonly queueMax: number;
}

interface QueuedJob<Job> {
  readonly job: Job;
  unsubscribe?: () => void;
}

/** Threads for one kind of work, started as they are needed. */
export class ThreadPool<Job extends PoolJob, Thread extends PoolThread<Job>> {
  readonly threads = new Set<Thread>();
  /** The one that worked last is taken first: its code is the warmest. */
  private idle: Thread[] = [];
  private readonly queue: QueuedJob<Job>[] = [];
  private readonly freePlaces: number[];
  private rejected = 0;
  private completed = 0;
  private isStopped = false;
  private stallWatch: NodeJS.Timeout | undefined;

  /** `place` counts from zero, and no two living threads have the same. */
  constructor(
    private readonly size: PoolSize,
    private readonly newThread: (place: number, events: ThreadEvents) => Thread,
  ) {
    this.freePlaces = Array.from({ length: size.threads }, (_, place) => place);
  }

  get isIdle(): boolean {
    return this.idle.length === this.threads.size && !this.isStopped;
  }

  /** Whether the threads that a job may not spare all have `backlog` jobs still to begin. */
  isBehindBy(backlog: number): boolean {
    return this.isDownToLastThread && (this.shortestLine()?.backlog ?? Infinity) >= backlog && !this.isStopped;
  }

  private get isDownToLastThread(): boolean {
    return this.threads.size - this.idle.length >= Math.max(1, this.size.threads - 1);
  }

  private get isAnyFree(): boolean {
    return this.idle.length + this.freePlaces.length > 0;
  }

  submit(job: Job): void {
    if (this.isStopped) return job.reject(shardNotAvailable('the node is stopping'));
    if (this.queue.length >= this.size.queueMax) {
      this.rejected++;
      return job.reject(rejected(`the queue of thread pool [${this.size.name}] is full, at [${this.size.queueMax}]`));
    }
    const queued: QueuedJob<Job> = { job };
    this.queue.push(queued);
    this.dispatch();
    // A shard that is closing waits for its merges, and must not wait for those of other shards that are ahead of them.
    if (this.queue.length > 0) queued.unsubscribe = job.options?.cancellation?.onCancel(() => this.withdraw(queued));
  }

  stats(): ThreadPoolStats {
    const { size, threads, idle, queue, rejected, completed } = this;
    return {
      name: size.name,
      threads: threads.size,
      active: threads.size - idle.length,
      queued: [...threads].reduce((sum, { line }) => sum + (line?.length ?? 0), queue.length),
      rejected,
      completed,
    };
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    clearTimeout(this.stallWatch);
    while (this.queue.length > 0) this.submit(this.takeNext());
    await Promise.all([...this.threads].map((thread) => thread.stop()));
  }

  private dispatch(): void {
    while (this.queue.length > 0) {
      const { isAnyFree } = this;
      const prefersLine = !isAnyFree || (this.queue[0].job.sparesThread === true && this.isDownToLastThread);
      const line = prefersLine ? this.shortestLine() : undefined;
      if (!isAnyFree && line === undefined) return;
      const job = this.takeNext();
      if (job.options?.cancellation?.cancelled) job.reject(cancelled());
      else if (line === undefined) this.start(job);
      else line.add(job);
      if (isAnyFree && line !== undefined) this.watchForStalls();
    }
  }

  private start(job: Job): void {
    (this.idle.pop() ?? this.spawn()).start(job);
  }

  private shortestLine(): Line<Job> | undefined {
    let shortest: Line<Job> | undefined;
    for (const thread of this.threads) {
      const { line } = thread;
      if (line?.hasRoom && line.length < (shortest?.length ?? Infinity) && !this.idle.includes(thread)) shortest = line;
    }
    return shortest;
  }

  /** So that no job waits behind a long one while a thread is free. Those in lines came before any in the queue. */
  private takeBack(): void {
    for (const { line } of this.threads) {
      if (this.isStopped || !this.isAnyFree) return;
      if (line?.last === undefined) continue;
      const mayWait = line.last.sparesThread === true && line.busyMs < STALL_MS;
      const job = mayWait ? undefined : line.takeBack();
      if (job !== undefined) this.start(job);
      else if (mayWait) this.watchForStalls();
    }
  }

  private watchForStalls(): void {
    this.stallWatch ??= setTimeout(() => {
      this.stallWatch = undefined;
      this.takeBack();
    }, STALL_MS);
  }

  private takeNext(): Job {
    const { job, unsubscribe } = this.queue.shift() as QueuedJob<Job>;
    unsubscribe?.();
    return job;
  }

  private withdraw(queued: QueuedJob<Job>): void {
    this.queue.splice(this.queue.indexOf(queued), 1);
    queued.job.reject(cancelled());
  }

  private spawn(): Thread {
    const place = this.freePlaces.pop() as number;
    const thread: Thread = this.newThread(place, {
      idle: () => {
        this.completed++;
        this.idle.push(thread);
        this.takeBack();
        this.dispatch();
      },
      advanced: () => {
        this.completed++;
        this.dispatch();
      },
      exited: () => {
        this.threads.delete(thread);
        this.idle = this.idle.filter((other) => other !== thread);
        this.freePlaces.push(place);
        this.takeBack();
        for (const job of thread.line?.takeAll() ?? []) this.submit(job);
        this.dispatch();
      },
    });
    this.threads.add(thread);
    return thread;
  }
}
