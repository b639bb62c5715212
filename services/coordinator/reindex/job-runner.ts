import type {
  ByQueryResponse,
  ByQueryResult,
  DeleteByQueryRequest,
  ReindexRequest,
  UpdateByQueryRequest,
} from '#proto/v1/reindex.js';
import { rejected } from '#shared/errors/common.js';
import { PleiadError, toFailure } from '#shared/errors/error.js';
import { CancellationSource } from '#shared/rpc/cancellation.js';
import type { Call } from '#shared/rpc/service.js';
import type { CoordinatorContext } from '../context.js';
import { awaitEnd } from '../tasks/node-tasks.js';
import type { Outcome, RunningTask, TaskKind } from '../tasks/running-task.js';
import { storeResult } from '../tasks/stored-results.js';
import type { TaskRegistry } from '../tasks/task-registry.js';
import { planCopy } from './copy.js';
import { planDelete, planUpdate } from './in-place.js';
import type { Job } from './job.js';
import { Retries } from './retries.js';
import { runJob } from './run-job.js';

/** Each holds up to two pages. */
const RUNNING_SLICES_MAX = 2048;
const STOP_MS_MAX = 5000;
const STOPPING = 'the node is stopping';

/** Turns requests into tasks, and sees to their results. */
export class JobRunner {
  private readonly running = new Map<RunningTask, Job>();
  private isStopping = false;

  constructor(
    private readonly context: CoordinatorContext,
    private readonly registry: TaskRegistry,
  ) {}

  reindex(request: ReindexRequest, call?: Call): Promise<ByQueryResponse> {
    return this.start(planCopy(this.context, request), call);
  }

  updateByQuery(request: UpdateByQueryRequest, call?: Call): Promise<ByQueryResponse> {
    return this.start(planUpdate(this.context, request), call);
  }

  deleteByQuery(request: DeleteByQueryRequest, call?: Call): Promise<ByQueryResponse> {
    return this.start(planDelete(this.context, request), call);
  }

  /** Each task finishes the batch that it is writing, and records how far it came. */
  async stop(): Promise<void> {
    const { clock, log } = this.context.runtime;
    this.isStopping = true;
    const tasks = [...this.running.keys()];
    for (const task of tasks) task.cancelFor(STOPPING);
    await awaitEnd(clock, tasks, STOP_MS_MAX).catch(() => log.warn('some tasks did not end before the node stopped'));
  }

  private async start(job: Job, call: Call | undefined): Promise<ByQueryResponse> {
    if (this.isStopping) throw new PleiadError(503, 'node_closed_exception', STOPPING);
    const slices = [...this.running.values()].reduce((sum, other) => sum + other.slices, job.slices);
    if (slices > RUNNING_SLICES_MAX) throw rejected(`a node runs at most [${RUNNING_SLICES_MAX}] slices at a time`);

    const kind: TaskKind<unknown> = { action: job.action, cancellable: true, describe: () => job.description };
    // What is written does not depend on how long a connection lasts.
    const detached = { ...call, timeoutMs: undefined, cancellation: undefined };
    let taskId = '';
    const result = this.registry.run(kind, undefined, detached, (task) => {
      taskId = this.registry.idOf(task);
      return this.run(job, task);
    });
    if (!job.options.background) return { taskId, result: await result };
    // A failure is stored with the task.
    result.catch(() => {});
    return { taskId, result: undefined };
  }

  private async run(job: Job, task: RunningTask): Promise<ByQueryResult> {
    this.running.set(task, job);
    try {
      const result = await runJob(this.context, this.registry, job, task);
      // No 503, which a client would take as leave to run the script on the same documents again.
      if (task.reason === STOPPING) throw new PleiadError(500, 'node_closed_exception', `not finished: ${STOPPING}`);
      task.outcome = { result };
      return result;
    } catch (err) {
      if (!(err instanceof PleiadError)) this.context.runtime.log.error({ err }, 'a task failed unexpectedly');
      task.outcome = { failure: toFailure(err) };
      throw err;
    } finally {
      if (job.options.background) await this.store(task, task.outcome ?? {});
      this.running.delete(task);
    }
  }

  private async store(task: RunningTask, outcome: Outcome): Promise<void> {
    const { clock, log } = this.context.runtime;
    const report = this.registry.report(task, true);
    const call = task.uncancellableCall;
    try {
      await new Retries(clock, new CancellationSource()).run(() => storeResult(this.context, report, outcome, call));
    } catch (err) {
      log.warn({ err, task: report }, 'the result of a task could not be stored');
    }
  }
}
