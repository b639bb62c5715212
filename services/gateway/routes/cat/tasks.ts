import type { Node } from '#proto/internal/state.js';
import type { Task } from '#proto/v1/tasks.js';
import { formatInstant } from '../../reports/quantities.js';
import { idOf, nanosOf } from '../tasks/task-reply.js';
import { readTaskFilter } from '../tasks/tasks.js';
import { count, duration, text } from './column.js';
import { nodeColumn } from './common-columns.js';
import { tableRoute } from './table.js';

type Row = Task & { readonly node: Node | undefined };

export const catTasks = tableRoute<Row>({
  endpoints: ['GET /_cat/tasks'],
  columns: [
    text('id', 'number of the task on its node', (task) => task.number),
    text('action ac', 'what the task does', (task) => task.action),
    text('task_id ti', 'task id', idOf),
    text('parent_task_id pti', 'id of the task that started it', (task) => task.parentId ?? '-'),
    text('type ty', 'task type', () => 'transport'),
    text('start_time start', 'start, in milliseconds since 1970', (task) => task.startTimeMs),
    text('timestamp ts hms hhmmss', 'start, in UTC', (task) => formatInstant(task.startTimeMs).slice(11, 19)),
    count('running_time_ns', 'nanoseconds since the start', nanosOf),
    { ...duration<Row>('running_time time', 'time since the start', (task) => task.runningTimeMs), alignsRight: false },
    nodeColumn.id('node_id ni'),
    nodeColumn.ip('ip i'),
    nodeColumn.port('port po'),
    nodeColumn.name('node n'),
    text('version v', 'version of Pleiad', ({ node }) => node?.version),
    text('x_opaque_id x', 'X-Opaque-Id of the request', (task) => task.opaqueId ?? '-'),
    text('description desc', 'what the task works on, with ?detailed', (task) =>
      task.description?.replace(/\s+/g, ' '),
    ),
  ],
  shown: 'action task_id parent_task_id type start_time timestamp running_time ip node',
  adjust: (names, params) => (params.boolean('detailed') && !params.string('h') ? [...names, 'description'] : names),
  prepare(params) {
    const filter = readTaskFilter(params);
    return async (backend, call) => {
      const { tasks } = await backend.tasks.listTasks(filter(backend), call);
      const rows = tasks.map((task) => ({ ...task, node: backend.view.state.nodes.get(task.nodeId) }));
      return rows.sort((a, b) => a.startTimeMs - b.startTimeMs);
    };
  },
});
