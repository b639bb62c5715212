import type { ThreadPoolStats } from '#proto/v1/nodes.js';
import { WORKSPACE_BYTES } from '#shared/engine/kernels/workspace.js';
import { cancelled, rejected, shardNotAvailable } from '#shared/errors/common.js';
import { type Job, type ThreadContext, WorkerThread } from './worker-thread.js';

export interface PoolSize {
  readonly name: string;
  readonly threads: number;
  /** Infinity where those who submit jobs are bounded themselves. */
  readonly queueMax: number;
}

interface QueuedJob {
  readonly job: Job;
  unsubscribe?: () => void;
}

/** Threads for one kind of work, started as they are needed. */
export class ThreadPool {
  readonly threads = new Set<WorkerThread>();
  /** The one that worked last is taken first: its code is the warmest. */
  private idle: WorkerThread[] = [];
  private readonly queue: QueuedJob[] = [];
  private readonly freeWorkspaces: number[];
  private rejected = 0;
  private completed = 0;
  private isStopped = false;

  /** Its threads' workspaces follow those of `threadsBefore` others. */
  constructor(
    private readonly context: ThreadContext,
    private readonly size: PoolSize,
    threadsBefore: number,
  ) {
    this.freeWorkspaces = Array.from({ length: size.threads }, (_, i) => (threadsBefore + i) * WORKSPACE_BYTES);
  }

  submit(job: Job): void {
    if (this.isStopped) return job.reject(shardNotAvailable('the node is stopping'));
    if (this.queue.length >= this.size.queueMax) {
      this.rejected++;
      return job.reject(rejected(`the queue of thread pool [${this.size.name}] is full, at [${this.size.queueMax}]`));
    }
    const queued: QueuedJob = { job };
    this.queue.push(queued);
    this.dispatch();
    // A shard that is closing waits for its merges, and must not wait for those of other shards that are ahead of them.
    if (this.queue.length > 0) queued.unsubscribe = job.options.cancellation?.onCancel(() => this.withdraw(queued));
  }

  stats(): ThreadPoolStats {
    const { size, threads, idle, queue, rejected, completed } = this;
    return {
      name: size.name,
      threads: threads.size,
      active: threads.size - idle.length,
      queued: queue.length,
      rejected,
      completed,
    };
  }

  async stop(): Promise<void> {
    this.isStopped = true;
    while (this.queue.length > 0) this.submit(this.takeNext());
    await Promise.all([...this.threads].map((thread) => thread.stop()));
  }

  private dispatch(): void {
    while (this.queue.length > 0 && this.idle.length + this.freeWorkspaces.length > 0) {
      const job = this.takeNext();
      if (job.options.cancellation?.cancelled) job.reject(cancelled());
      else (this.idle.pop() ?? this.spawn()).start(job);
    }
  }

  private takeNext(): Job {
    const { job, unsubscribe } = this.queue.shift() as QueuedJob;
    unsubscribe?.();
    return job;
  }

  private withdraw(queued: QueuedJob): void {
    this.queue.splice(this.queue.indexOf(queued), 1);
    queued.job.reject(cancelled());
  }

  private spawn(): WorkerThread {
    const workspace = this.freeWorkspaces.pop() as number;
    const thread: WorkerThread = new WorkerThread(this.context, workspace, {
      idle: () => {
        this.completed++;
        this.idle.push(thread);
        this.dispatch();
      },
      exited: () => {
        this.threads.delete(thread);
        this.idle = this.idle.filter((other) => other !== thread);
        this.freeWorkspaces.push(workspace);
        this.dispatch();
      },
    });
    this.threads.add(thread);
    return thread;
  }
}
