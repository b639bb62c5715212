import type { PendingTask } from '#proto/v1/cluster.js';
import { readFreshness } from '../../dialect/leader-params.js';
import { loadPendingTasks } from '../cluster/pending-tasks.js';
import { count, duration, text } from './column.js';
import { tableRoute } from './table.js';

export const catPendingTasks = tableRoute<PendingTask>({
  endpoints: ['GET /_cat/pending_tasks'],
  columns: [
    count('insertOrder o', 'place in the order of arrival', (task) => task.insertOrder),
    duration('timeInQueue t', 'how long the change has waited', (task) => task.timeInQueueMs),
    text('priority p', 'priority', (task) => task.priority),
    text('source s', 'what the change is', (task) => task.source),
  ],
  prepare(params) {
    const freshness = readFreshness(params);
    return (backend, call) => loadPendingTasks(backend, freshness, call);
  },
});
