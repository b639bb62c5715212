import { DocumentServiceDefinition } from '#proto/v1/documents.js';
import type { ByQueryStatus } from '#proto/v1/reindex.js';
import { SearchRequest } from '#proto/v1/search.js';
import { hasType, PleiadError } from '#shared/errors/error.js';
import { stringify } from '#shared/json/stringify.js';
import type { CoordinatorContext } from '../context.js';
import { ownService } from '../own-service.js';
import type { Progress, RunningTask } from '../tasks/running-task.js';
import { BatchWriter } from './batch-writer.js';
import type { Found, Job, Page } from './job.js';
import { Retries } from './retries.js';
import { Throttle } from './throttle.js';

const DEFAULT_KEEP_ALIVE_MS = 300_000;
const CLOSE_TIMEOUT_MS = 2000;

/** A slice's part of a job. */
export interface Share {
  /** Undefined if the job is not divided. */
  readonly sliceId: number | undefined;
  readonly maxDocs: number;
  readonly rate: number;
}

/** Works through one scroll. Each page is fetched while the one before is written. */
export class SliceWorker implements Progress {
  readonly writer: BatchWriter;
  timedOut = false;
  isDone = false;
  private readonly throttle: Throttle;
  private readonly searchRetries: Retries;
  private readonly keepAliveMs: number;
  private scrollId: string | undefined;
  private total = 0;
  private batches = 0;

  constructor(
    private readonly context: CoordinatorContext,
    private readonly job: Job,
    private readonly share: Share,
    private readonly task: RunningTask,
  ) {
    const { clock } = context.runtime;
    this.writer = new BatchWriter(
      ownService(context, DocumentServiceDefinition),
      job.options,
      new Retries(clock, task),
    );
    this.throttle = new Throttle(clock, share.rate);
    this.searchRetries = new Retries(clock, task);
    this.keepAliveMs = job.options.search?.scrollMs ?? DEFAULT_KEEP_ALIVE_MS;
  }

  status(): ByQueryStatus {
    const { writer, throttle, job } = this;
    const manualSlice = job.body.slice as { id?: unknown } | undefined;
    return {
      ...writer.counts,
      total: this.total,
      batches: this.batches,
      bulkRetries: writer.retries.count,
      searchRetries: this.searchRetries.count,
      throttledMs: throttle.throttledMs,
      throttledUntilMs: throttle.remainingMs,
      requestsPerSecond: Number.isFinite(throttle.rate) ? throttle.rate : undefined,
      cancelled: this.task.reason,
      sliceId: manualSlice ? Number(manualSlice.id) | 0 : this.share.sliceId,
      slices: [],
    };
  }

  rethrottle(rate: number): void {
    this.throttle.change(rate);
  }

  /** To be cancelled, to run out of time and to have a write fail are ways to end, and no errors. */
  async run(): Promise<void> {
    try {
      await this.scroll();
    } catch (error) {
      if (hasType(error, 'search_timeout_exception')) this.timedOut = true;
      else if (!this.task.cancelled) throw error;
    } finally {
      this.isDone = true;
      await this.closeScroll();
    }
  }

  private async scroll(): Promise<void> {
    const { job, task, throttle } = this;
    let page = await this.fetch(() => job.source.first(this.firstSearch(), task.call));
    const { total } = page;
    const retriesAtStart = this.searchRetries.count;
    this.total = Math.min(total, this.share.maxDocs);
    let seen = 0;
    while (page.documents.length > 0) {
      seen += page.documents.length;
      const keepAliveMs = this.keepAliveMs + throttle.begin(page.documents.length);
      const upcoming = this.fetch(() => job.source.next(this.scrollId ?? '', keepAliveMs, task.call));
      // Its failure matters only if the page is wanted.
      upcoming.catch(() => {});
      await this.write(page.documents);
      if (!this.wantsMore()) return;
      page = await upcoming;
      await throttle.wait(task);
    }
    // A scroll may move on though its page is refused, and nothing else would show it.
    if (seen < total && this.searchRetries.count > retriesAtStart) {
      throw new PleiadError(
        500,
        'search_phase_execution_exception',
        `a busy source gave [${seen}] of [${total}] documents`,
      );
    }
  }

  private firstSearch(): SearchRequest {
    const { job, share } = this;
    const slice = share.sliceId === undefined ? job.body.slice : { id: share.sliceId, max: job.slices };
    const size = Math.min(Number(job.body.size), job.options.proceedOnConflict ? Infinity : share.maxDocs);
    const body = stringify({ ...job.body, size, slice });
    return { ...(job.options.search ?? SearchRequest.create()), body, scrollMs: this.keepAliveMs };
  }

  private async fetch(read: () => Promise<Page>): Promise<Page> {
    const page = await this.searchRetries.run(read);
    this.scrollId = page.scrollId ?? this.scrollId;
    if (page.timedOut) throw new PleiadError(504, 'search_timeout_exception', 'Time exceeded');
    return page;
  }

  /** In one batch, unless `max_docs` is near: documents that are not written do not count towards it. */
  private async write(page: readonly Found[]): Promise<void> {
    const { job, task, writer } = this;
    for (let start = 0; start < page.length && this.wantsMore();) {
      const documents = page.slice(start, start + this.share.maxDocs - writer.written);
      start += documents.length;
      this.batches++;
      const items = await job.toWrites(documents, task.call);
      writer.counts.noops += documents.length - items.length;
      // A batch that has begun is finished, so that the tally is right.
      if (items.length > 0) await writer.write(items, task.uncancellableCall);
    }
  }

  private wantsMore(): boolean {
    const { writer } = this;
    return !this.task.cancelled && writer.failures.length === 0 && writer.written < this.share.maxDocs;
  }

  private async closeScroll(): Promise<void> {
    if (this.scrollId === undefined) return;
    try {
      await this.job.source.close(this.scrollId, { ...this.task.uncancellableCall, timeoutMs: CLOSE_TIMEOUT_MS });
    } catch (err) {
      this.context.runtime.log.debug({ err }, 'a scroll could not be closed, and is left to expire');
    }
  }
}
