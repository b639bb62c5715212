// How nodes prove that a repository is the same place for all of them: the leader leaves a file, and each looks for it.
import type { RepositoryProbeServiceDefinition } from '#proto/internal/snapshots.js';
import { Repository } from '#proto/v1/snapshots.js';
import type { Service } from '../rpc/service.js';
import { repositoryError } from './errors.js';
import type { Repositories } from './repositories.js';
import type { OpenRepository } from './repository.js';

const probePath = (id: string): string => `probe-${encodeURIComponent(id)}`;

/** Runs `work` while the probe lies in the repository. */
export async function withProbe<Result>(
  { isReadOnly, store }: OpenRepository,
  id: string,
  work: () => Promise<Result>,
): Promise<Result> {
  if (isReadOnly) return work();
  await store.create(probePath(id), Buffer.from(id));
  try {
    return await work();
  } finally {
    await store.remove(probePath(id));
  }
}

export function createProbeService(
  repositories: Repositories,
  nodeId: string,
): Service<typeof RepositoryProbeServiceDefinition> {
  return {
    async probe({ repository: definition = Repository.create(), probeId }) {
      const repository = await repositories.open(definition);
      const found = await withProbe(repository, `${probeId}.${nodeId}`, () =>
        repository.store.read(probePath(probeId)),
      );
      if (found !== undefined || repository.isReadOnly) return {};
      throw repositoryError(
        repository.name,
        'lacks a file that the master wrote: the location is not shared by all nodes',
      );
    },
  };
}
