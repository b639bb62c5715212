import { IndexSelector } from '#proto/v1/common.js';
import { IndexServiceDefinition } from '#proto/v1/indices.js';
import type { ByQueryResult, ByQueryStatus } from '#proto/v1/reindex.js';
import { asSystem } from '#shared/security/access/admit.js';
import type { CoordinatorContext } from '../context.js';
import { ownService } from '../own-service.js';
import type { Progress, RunningTask, TaskKind } from '../tasks/running-task.js';
import type { TaskRegistry } from '../tasks/task-registry.js';
import type { Job } from './job.js';
import { type Share, SliceWorker } from './slice-worker.js';

const SUMMED = [
  ...(['total', 'created', 'updated', 'deleted', 'noops', 'versionConflicts', 'batches'] as const),
  ...(['bulkRetries', 'searchRetries', 'throttledMs'] as const),
];

/** Does a job as `task`: itself, or with a child task for each slice. A slice that fails stops no other. */
export async function runJob(
  context: CoordinatorContext,
  registry: TaskRegistry,
  job: Job,
  task: RunningTask,
): Promise<ByQueryResult> {
  const workers: SliceWorker[] = [];
  const work = (share: Share, owner: RunningTask): Promise<void> => {
    const worker = new SliceWorker(context, job, share, owner);
    workers.push(worker);
    owner.progress = worker;
    return worker.run();
  };
  const runs = sharesOf(job).map((share) =>
    job.slices === 1
      ? work(share, task)
      : registry.run(task.kind as TaskKind<unknown>, undefined, task.call, (child) => work(share, child)),
  );
  const progress = (task.progress ??= progressOfAll(workers, task, job.options.requestsPerSecond ?? Infinity));
  const endings = await Promise.allSettled(runs);
  if (job.options.refresh) await refresh(context, workers, task);
  for (const ending of endings) if (ending.status === 'rejected') throw ending.reason;
  return {
    tookMs: Math.floor(context.runtime.clock.elapsed() - task.startMs),
    timedOut: workers.some((worker) => worker.timedOut),
    status: progress.status(),
    failures: workers.flatMap(({ writer }) => writer.failures),
  };
}

function sharesOf({ slices, options }: Job): Share[] {
  const { maxDocs = Infinity, requestsPerSecond = Infinity } = options;
  return Array.from({ length: slices }, (_unused, i) => ({
    sliceId: slices === 1 ? undefined : i,
    maxDocs: Math.ceil((maxDocs - i) / slices),
    rate: requestsPerSecond / slices,
  }));
}

function progressOfAll(workers: readonly SliceWorker[], task: RunningTask, firstRate: number): Progress {
  let rate = firstRate;
  return {
    status() {
      const slices = workers.map((worker) => worker.status());
      const waits = slices.filter((_slice, i) => !workers[i].isDone).map((slice) => slice.throttledUntilMs);
      const whole: ByQueryStatus = {
        ...slices[0],
        throttledUntilMs: waits.length > 0 ? Math.min(...waits) : 0,
        requestsPerSecond: Number.isFinite(rate) ? rate : undefined,
        cancelled: task.reason ?? slices.find((slice) => slice.cancelled)?.cancelled,
        sliceId: undefined,
        slices,
      };
      for (const figure of SUMMED) whole[figure] = slices.reduce((sum, slice) => sum + slice[figure], 0);
      return whole;
    },
    rethrottle(newRate) {
      rate = newRate;
      const running = workers.filter((worker) => !worker.isDone);
      for (const worker of running) worker.rethrottle(rate / running.length);
    },
  };
}

async function refresh(context: CoordinatorContext, workers: SliceWorker[], task: RunningTask): Promise<void> {
  const expressions = [...new Set(workers.flatMap(({ writer }) => [...writer.indices]))];
  if (expressions.length === 0) return;
  const indices = IndexSelector.create({ expressions, ignoreUnavailable: true });
  // The caller may know these indices only by an alias.
  await ownService(context, IndexServiceDefinition).refresh({ indices }, asSystem(task.uncancellableCall));
}
