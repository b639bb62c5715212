import type { RepositoryRoot } from '#proto/internal/repository.js';
import { rivalWriter } from '#shared/repository/errors.js';
import type { JobRun } from './context.js';

const ATTEMPTS_MAX = 3;

/**
 * Writes the next root. Between the read and the write this node proves, by a commit, that it leads and that the job
 * stands. So a later leader's job either reads this root, or takes its generation first and leaves it void.
 */
export async function updateRoot(
  run: JobRun,
  change: (root: RepositoryRoot) => RepositoryRoot | Promise<RepositoryRoot>,
): Promise<RepositoryRoot> {
  const { repository } = run;
  for (let attempt = 0; attempt < ATTEMPTS_MAX; attempt++) {
    const root = await repository.readRoot();
    const next = { ...(await change(root)), generation: root.generation + 1 };
    await run.update((job) => ({ ...job, confirmations: job.confirmations + 1 }));
    if (await repository.writeRoot(next)) return next;
  }
  throw rivalWriter(repository.name);
}
