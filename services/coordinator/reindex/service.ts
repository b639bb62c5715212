import type { ReindexServiceDefinition } from '#proto/v1/reindex.js';
import type { Service } from '#shared/rpc/service.js';
import type { CoordinatorContext } from '../context.js';
import { awaitFirstState } from '../readiness.js';
import type { TaskRegistry } from '../tasks/task-registry.js';
import type { JobRunner } from './job-runner.js';

export interface Reindexing {
  readonly service: Service<typeof ReindexServiceDefinition>;
  stop(): Promise<void>;
}

/** The code behind the service is loaded on first use. */
export function createReindexing(context: CoordinatorContext, tasks: TaskRegistry): Reindexing {
  let loading: Promise<JobRunner> | undefined;
  const runner = async (): Promise<JobRunner> => {
    await awaitFirstState(context.view);
    return (loading ??= import('./job-runner.js').then(({ JobRunner }) => new JobRunner(context, tasks)));
  };
  return {
    service: {
      reindex: async (request, call) => (await runner()).reindex(request, call),
      updateByQuery: async (request, call) => (await runner()).updateByQuery(request, call),
      deleteByQuery: async (request, call) => (await runner()).deleteByQuery(request, call),
    },
    stop: async () => (await loading)?.stop(),
  };
}
