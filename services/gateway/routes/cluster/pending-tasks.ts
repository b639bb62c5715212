import type { PendingTask } from '#proto/v1/cluster.js';
import type { Freshness } from '#proto/v1/indices.js';
import type { Call } from '#shared/rpc/service.js';
import type { Backend } from '../../backend.js';
import { readFreshness } from '../../dialect/leader-params.js';
import { formatDuration } from '../../reports/quantities.js';
import type { Route } from '../../route.js';

export const pendingTasks: Route = {
  endpoints: ['GET /_cluster/pending_tasks'],
  prepare({ params }) {
    const freshness = readFreshness(params);
    return async (backend, call) => {
      const tasks = await loadPendingTasks(backend, freshness, call);
      return { json: { tasks: tasks.map(renderTask) } };
    };
  },
};

/** Only the leader has a queue, so that of any other node is empty. */
export async function loadPendingTasks(backend: Backend, freshness: Freshness, call: Call): Promise<PendingTask[]> {
  if (freshness.local && backend.view.leader?.id !== backend.view.localNode.id) return [];
  const { tasks } = await backend.cluster.pendingTasks({ masterTimeoutMs: freshness.masterTimeoutMs }, call);
  return tasks;
}

function renderTask({ insertOrder, priority, source, executing, timeInQueueMs }: PendingTask): object {
  return {
    insert_order: insertOrder,
    priority,
    source,
    executing,
    time_in_queue_millis: timeInQueueMs,
    time_in_queue: formatDuration(timeInQueueMs),
  };
}
