// To wake a worker and hear back costs as much as most plain searches do. So the main thread tries those itself while they
// come one at a time, and again when the workers have a backlog. It hands one over as soon as it would have
// to wait for a page, or has used up its moment.
import type { Pointer } from '#shared/engine/kernels/kernels.js';
import { Workspace } from '#shared/engine/kernels/workspace.js';
import { isInterruptible } from '#shared/engine/search/interruptible.js';
import type { MemoryPlan } from '#shared/runtime/memory-plan.js';
import { ReplyBudget } from '#shared/runtime/reply-budget.js';
import type { PageCache } from '../store/page-cache.js';
import { Briefing } from './briefing.js';
import { CachedPages } from './cached-pages.js';
import { Holdings } from './holdings.js';
import { query, type QueryInput, type QueryOutput } from './jobs/search.js';
import type { JobOptions } from './workers.js';

const MOMENT_MS = 5;
/** Once searches have taken so much of a turn of the event loop, no more are begun in it. */
const TURN_MS = 2;
const LONE_COUNT_MIN = 3;
const REPLY_BYTES_MAX = 256 << 10;
const CHECKPOINTS_PER_LOOK = 4;
/** After a search is handed over, so many go straight to the workers at most: twice as many each time. */
const PAUSE_MAX = 64;

const HANDED_OVER = new Error('this search is for a worker');

export class QuickSearches {
  completed = 0;
  private readonly workspace: Workspace;
  private readonly pages: CachedPages;
  private readonly briefing: Briefing;
  private readonly holdings: Holdings;
  private spentInTurnMs: number | undefined;
  /** How many in a row have come alone. */
  private loneCount = LONE_COUNT_MIN;
  private pause = 0;
  private pauseLeft = 0;

  // Of the current search.
  private deadlineMs = 0;
  private checkpoints = 0;
  private isHandedOver = false;

  constructor(
    cache: PageCache,
    workspaceStart: Pointer,
    private readonly memory: MemoryPlan,
  ) {
    const handOver = (): never => this.handOver();
    this.workspace = new Workspace(cache.layout.memory, workspaceStart);
    this.pages = new CachedPages(cache.layout, cache.openMailbox(), handOver);
    this.briefing = new Briefing(cache);
    this.holdings = new Holdings(this.workspace, this.pages, () => ({ checkpoint: handOver, admit: handOver }));
  }

  /** Notes that a search has come. Two at once, or in one turn of the event loop, mean that the other cores should help. */
  isAlone(areWorkersIdle: boolean): boolean {
    this.loneCount = areWorkersIdle && this.spentInTurnMs === undefined ? this.loneCount + 1 : 0;
    return this.loneCount >= LONE_COUNT_MIN;
  }

  accepts(input: QueryInput, options: JobOptions): boolean {
    if ((this.spentInTurnMs ?? 0) > TURN_MS || !input.fetch || options.cancellation?.cancelled) return false;
    return this.pauseLeft-- <= 0 && isInterruptible(input.body, input.filter, options.schema?.settings ?? '');
  }

  /** For one that it accepts. Undefined if a worker has to do it. So it is with one that fails: the worker will say why. */
  attempt(input: QueryInput, options: JobOptions): QueryOutput | undefined {
    if (this.spentInTurnMs === undefined) setImmediate(() => (this.spentInTurnMs = undefined));
    const startMs = performance.now();
    this.deadlineMs = startMs + MOMENT_MS;
    const output = this.run(input, options);
    this.spentInTurnMs = (this.spentInTurnMs ?? 0) + performance.now() - startMs;
    this.pause = output === undefined ? Math.min(PAUSE_MAX, 2 * this.pause + 1) : this.pause >> 1;
    this.pauseLeft = output === undefined ? this.pause - 1 : 0;
    if (output !== undefined) this.completed++;
    return output;
  }

  forgetFile(id: number): void {
    this.briefing.forgetFile(id);
    this.holdings.takeIn(this.briefing.takeNews());
  }

  forgetList(id: number): void {
    this.briefing.forgetList(id);
    this.holdings.takeIn(this.briefing.takeNews());
  }

  private run(input: QueryInput, options: JobOptions): QueryOutput | undefined {
    const { workspace, checkpoint } = this;
    this.isHandedOver = false;
    try {
      const job = this.briefing.messageFor(0, 'query', input, options);
      this.holdings.learn(job);
      const { leaves, mapping } = this.holdings.open(job);
      const reply = new ReplyBudget(Math.min(this.memory.replyBytes, REPLY_BYTES_MAX));
      const output = workspace.scoped(() =>
        query(input, { workspace, leaves, mapping, checkpoint, reply, sink: checkpoint }),
      );
      // A lenient query may have swallowed the interruption.
      return this.isHandedOver ? undefined : output;
    } catch {
      return undefined;
    } finally {
      this.pages.unpinAll();
    }
  }

  private readonly checkpoint = (): void => {
    if (++this.checkpoints % CHECKPOINTS_PER_LOOK === 0 && performance.now() > this.deadlineMs) this.handOver();
  };

  private handOver(): never {
    this.isHandedOver = true;
    throw HANDED_OVER;
  }
}
