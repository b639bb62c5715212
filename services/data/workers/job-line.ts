import type { Line } from '#shared/runtime/thread-pool.js';
import { FIRST_TICKET, TICKETS } from '../store/cache-layout.js';
import type { Job } from './worker-thread.js';

export interface Waiting {
  readonly job: Job;
  readonly id: number;
  /** A cell of the mailbox. */
  readonly ticket: number;
}

/** Of the worker and the main thread, the first to ask has the job. */
export function takeTicket(mailbox: Int32Array, ticket: number, id: number): boolean {
  return Atomics.compareExchange(mailbox, ticket, id, 0) === id;
}

/** The searches that a worker has been sent ahead. They change nothing, so another may run them instead. */
export class JobLine implements Line<Job> {
  private readonly waiting: Waiting[] = [];
  private readonly freeTickets = Array.from({ length: TICKETS }, (_, i) => FIRST_TICKET + i);

  constructor(
    private readonly mailbox: Int32Array,
    private readonly nextId: () => number,
    private readonly post: (waiting: Waiting) => void,
    private readonly beganMs: () => number,
  ) {}

  get length(): number {
    return this.waiting.length;
  }

  get backlog(): number {
    let count = 0;
    for (const { ticket, id } of this.waiting) count += Number(Atomics.load(this.mailbox, ticket) === id);
    return count;
  }

  get last(): Job | undefined {
    return this.waiting.at(-1)?.job;
  }

  get busyMs(): number {
    return performance.now() - this.beganMs();
  }

  get hasRoom(): boolean {
    return this.freeTicket() >= 0;
  }

  add(job: Job): void {
    const [ticket] = this.freeTickets.splice(this.freeTicket(), 1);
    const waiting = { job, id: this.nextId(), ticket };
    this.waiting.push(waiting);
    Atomics.store(this.mailbox, ticket, waiting.id);
    this.post(waiting);
  }

  /** The one that the worker has gone on to. */
  advance(): Waiting | undefined {
    const next = this.waiting.shift();
    if (next !== undefined) this.freeTickets.push(next.ticket);
    return next;
  }

  takeBack(): Job | undefined {
    const last = this.waiting.at(-1);
    if (last === undefined || !takeTicket(this.mailbox, last.ticket, last.id)) return undefined;
    this.waiting.pop();
    this.freeTickets.push(last.ticket);
    return last.job;
  }

  takeAll(): Job[] {
    return this.waiting.splice(0).map(({ job }) => job);
  }

  /** A job that has left the line keeps its ticket until the worker has taken it. */
  private freeTicket(): number {
    return this.freeTickets.findIndex((ticket) => Atomics.load(this.mailbox, ticket) === 0);
  }
}
