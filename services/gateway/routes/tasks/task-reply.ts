import type { Task, TaskList } from '#proto/v1/tasks.js';
import type { Backend } from '../../backend.js';
import { renderNodeHeading } from '../../reports/node.js';
import { renderNodeFailure } from '../../reports/node-reports.js';
import { formatDuration, formatInstant } from '../../reports/quantities.js';
import type { Params } from '../../route.js';
import { renderStatus } from '../reindex/reply.js';

type Render = (task: Task) => object;

export function idOf({ nodeId, number }: Task): string {
  return `${nodeId}:${number}`;
}

export function nanosOf({ runningTimeMs }: Task): number {
  return Math.round(runningTimeMs * 1e6);
}

export function readTaskFormat(params: Params): Render {
  const isHuman = params.boolean('human') ?? false;
  return (task) => ({
    node: task.nodeId,
    id: task.number,
    type: 'transport',
    action: task.action,
    status: task.status && renderStatus(task.status),
    description: task.description,
    start_time: isHuman ? formatInstant(task.startTimeMs) : undefined,
    start_time_in_millis: task.startTimeMs,
    running_time: isHuman ? formatDuration(task.runningTimeMs) : undefined,
    running_time_in_nanos: nanosOf(task),
    cancellable: task.cancellable,
    cancelled: task.cancellable ? task.cancelled : undefined,
    parent_task_id: task.parentId,
    headers: { 'X-Opaque-Id': task.opaqueId },
  });
}

/** How a list is shown, by `group_by`. */
export function readListFormat(params: Params): (list: TaskList, backend: Backend) => object {
  const grouping = params.choice('group_by', ['nodes', 'parents', 'none']) ?? 'nodes';
  const render = readTaskFormat(params);
  return ({ tasks, failures }, backend) => {
    const heading = { node_failures: failures.length > 0 ? failures.map(renderNodeFailure) : undefined };
    if (grouping === 'nodes') return { ...heading, nodes: byNode(tasks, render, backend) };
    return { ...heading, tasks: grouping === 'none' ? tasks.map(render) : byParent(tasks, render) };
  };
}

function byNode(tasks: readonly Task[], render: Render, { view }: Backend): object {
  const entries = [...groupBy(tasks, (task) => task.nodeId)].map(([nodeId, ofNode]) => {
    const node = view.state.nodes.get(nodeId);
    return [nodeId, { ...(node && renderNodeHeading(node)), tasks: byId(ofNode, render) }];
  });
  return Object.fromEntries(entries);
}

/** A task whose parent is not listed stands at the top. */
function byParent(tasks: readonly Task[], render: Render): object {
  const listed = new Set<string | undefined>(tasks.map(idOf));
  const children = groupBy(tasks, (task) => task.parentId);
  const withChildren: Render = (task) => ({ ...render(task), children: children.get(idOf(task))?.map(withChildren) });
  const roots = tasks.filter((task) => !listed.has(task.parentId));
  return byId(roots, withChildren);
}

function byId(tasks: readonly Task[], render: Render): object {
  return Object.fromEntries(tasks.map((task) => [idOf(task), render(task)]));
}

function groupBy<Key>(tasks: readonly Task[], keyOf: (task: Task) => Key): Map<Key, Task[]> {
  const groups = new Map<Key, Task[]>();
  for (const task of tasks) {
    const group = groups.get(keyOf(task));
    if (group === undefined) groups.set(keyOf(task), [task]);
    else group.push(task);
  }
  return groups;
}
