import { type SnapshotJob, SnapshotJobOutcome } from '#proto/internal/snapshot_jobs.js';
import type { ClusterState } from '#proto/internal/state.js';
import { cancelled } from '#shared/errors/common.js';
import { asPleiadError, hasType, toFailure } from '#shared/errors/error.js';
import { repositoryNamed } from '#shared/repository/names.js';
import { CancellationSource } from '#shared/rpc/cancellation.js';
import type { Cancellation } from '#shared/rpc/service.js';
import { sleep } from '#shared/runtime/runtime.js';
import { leadingState } from '../commit.js';
import type { Watcher } from '../watchers/watcher.js';
import type { JobRun, SnapshotContext } from './context.js';
import { endJob, withJob } from './jobs.js';
import { purge } from './purge.js';
import { cloneSnapshot, takeSnapshot } from './take.js';

const RETRY_MS = 1000;

/** Runs the first job of each repository. Every step can be repeated, so a new leader simply starts the job again. */
export class JobRunner implements Watcher {
  /** The repositories that have a run under way. */
  private readonly busy = new Set<string>();
  /** Undefined while this node does not lead. */
  private leadership: CancellationSource | undefined;

  constructor(private readonly context: SnapshotContext) {}

  observe(state: ClusterState): void {
    const leadership = (this.leadership ??= new CancellationSource());
    for (const job of state.snapshotJobs.values()) {
      if (this.busy.has(job.repository)) continue;
      this.busy.add(job.repository);
      void this.run(job, leadership).finally(() => {
        this.busy.delete(job.repository);
        const latest = this.context.leadership.state;
        if (this.leadership !== undefined && latest !== undefined) this.observe(latest);
      });
    }
  }

  reset(): void {
    this.leadership?.cancel();
    this.leadership = undefined;
  }

  private async run(job: SnapshotJob, cancellation: Cancellation): Promise<void> {
    const { leadership, runtime } = this.context;
    const outcome = SnapshotJobOutcome.create();
    try {
      const run = await this.runOf(job, cancellation);
      if (job.purge !== undefined) outcome.freed = await purge(run, job.purge.snapshotUuids);
      else await (job.clone === undefined ? takeSnapshot(run) : cloneSnapshot(run, job.clone.sourceUuid));
    } catch (error) {
      if (cancellation.cancelled || !leadership.state?.snapshotJobs.has(job.id)) return;
      if (hasType(error, 'not_master_exception', 'es_rejected_execution_exception'))
        return sleep(runtime.clock, RETRY_MS);
      const what = job.snapshot === undefined ? 'a deletion' : `snapshot [${job.snapshot.name}]`;
      runtime.log.warn(`${what} in repository [${job.repository}] has failed: ${asPleiadError(error).message}`);
      outcome.failure = toFailure(error);
    }
    await leadership
      .submit(`end snapshot job [${job.id}]`, (state) => endJob(state, job.id, outcome))
      .catch(() => sleep(runtime.clock, RETRY_MS));
  }

  private async runOf({ id, repository }: SnapshotJob, cancellation: Cancellation): Promise<JobRun> {
    const { context } = this;
    const jobIn = (state: ClusterState): SnapshotJob => {
      const job = state.snapshotJobs.get(id);
      if (job === undefined || cancellation.cancelled) throw cancelled();
      return job;
    };
    return {
      ...context,
      cancellation,
      repository: await context.repositories.open(repositoryNamed(leadingState(context), repository)),
      current: () => ({ state: leadingState(context), job: jobIn(leadingState(context)) }),
      async update(change) {
        await context.leadership.submit(`update snapshot job [${id}]`, (state) => withJob(state, change(jobIn(state))));
      },
    };
  }
}
