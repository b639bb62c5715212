import type { Node } from '#proto/internal/state.js';
import { NodeTaskServiceDefinition } from '#proto/internal/tasks.js';
import {
  type GetTaskRequest,
  type ListTasksRequest,
  type TaskList,
  TaskServiceDefinition,
  type TaskState,
} from '#proto/v1/tasks.js';
import { selectNodes } from '#shared/cluster/node-selector.js';
import { illegalArgument } from '#shared/errors/common.js';
import { hasType, PleiadError, toFailure } from '#shared/errors/error.js';
import type { Call, Service } from '#shared/rpc/service.js';
import { isDisconnection } from '#shared/rpc/transport.js';
import { askNodes, REPORT_TIMEOUT_MS } from '../cluster/ask-nodes.js';
import { waitLimitMs } from '../cluster/wait-limit.js';
import type { CoordinatorContext } from '../context.js';
import { LISTING } from './kinds.js';
import { createNodeTaskService, taskNotFound } from './node-tasks.js';
import { loadResult } from './stored-results.js';
import { TaskRegistry } from './task-registry.js';

type Scope = Partial<Pick<ListTasksRequest, 'id' | 'parentId' | 'nodes' | 'waitForCompletion' | 'timeoutMs'>>;
type Ask = (tasks: Service<typeof NodeTaskServiceDefinition>, call: Call) => Promise<TaskList>;

/** Returns the registry in which this coordinator's work is to run. */
export function serveTasks(context: CoordinatorContext): TaskRegistry {
  const { runtime, transport, view } = context;
  const registry = new TaskRegistry(view.localNode.id, runtime.clock);
  transport.serve(NodeTaskServiceDefinition, createNodeTaskService(registry, runtime.clock));
  transport.serve(TaskServiceDefinition, {
    listTasks: registry.track(LISTING, (request: ListTasksRequest, call) =>
      gather(context, request, call, (tasks, nodeCall) => tasks.listTasks(request, nodeCall)),
    ),
    getTask: (request, call) => getTask(context, request, call),
    cancelTasks: (request, call) =>
      gather(context, request, call, (tasks, nodeCall) => tasks.cancelTasks(request, nodeCall)),
    async rethrottle(request, call) {
      checkRate(request.requestsPerSecond);
      return gather(context, request, call, (tasks, nodeCall) => tasks.rethrottle(request, nodeCall));
    },
  });
  return registry;
}

export function checkRate(rate = Infinity): void {
  if (!(rate > 0)) throw illegalArgument('[requests_per_second] must be greater than 0');
}

/** Asks each coordinator that may have tasks in `scope`. */
async function gather(context: CoordinatorContext, scope: Scope, call: Call | undefined, ask: Ask): Promise<TaskList> {
  const { transport, view } = context;
  const [ownerId] = [scope.id, scope.parentId].filter((id) => id !== undefined).map(ownerOf);
  const nodes = coordinators(context, scope.nodes ?? []).filter(({ id }) => ownerId === undefined || id === ownerId);
  const { answers, failures } = await askNodes(nodes, (node) =>
    ask(transport.connect(NodeTaskServiceDefinition, node.transportAddress), callFor(scope, call)),
  );
  if (scope.id !== undefined && nodes.length === 0) {
    const missing = view.state.nodes.has(ownerId)
      ? taskNotFound(`task [${scope.id}] is not found`)
      : new PleiadError(404, 'no_such_node_exception', `No such node [${ownerId}]`, { details: { node_id: ownerId } });
    failures.push({ nodeId: ownerId, reason: toFailure(missing) });
  }
  return { tasks: [...answers.values()].flatMap(({ tasks }) => tasks), failures };
}

/** A task stores its result before it ends, so one that is not running is found second, if at all. */
async function getTask(context: CoordinatorContext, request: GetTaskRequest, call?: Call): Promise<TaskState> {
  const { id } = request;
  const ownerId = ownerOf(id);
  const owner = coordinators(context, []).find((node) => node.id === ownerId);
  let unreachable: unknown;
  if (owner !== undefined) {
    try {
      const tasks = context.transport.connect(NodeTaskServiceDefinition, owner.transportAddress);
      return await tasks.getTask(request, callFor(request, call));
    } catch (error) {
      if (isDisconnection(error)) unreachable = error;
      else if (!hasType(error, 'resource_not_found_exception')) throw error;
    }
  }
  const stored = await loadResult(context, id, call);
  if (stored !== undefined) return stored;
  const why = context.view.state.nodes.has(ownerId)
    ? "isn't running and hasn't stored its results"
    : `belongs to the node [${ownerId}] which isn't part of the cluster and there is no record of the task`;
  throw unreachable ?? taskNotFound(`task [${id}] ${why}`);
}

function coordinators({ view }: CoordinatorContext, filters: readonly string[]): Node[] {
  return selectNodes(view, filters).filter(({ roles }) => roles.includes('coordinator'));
}

function callFor({ waitForCompletion, timeoutMs }: Scope, call: Call | undefined): Call {
  if (waitForCompletion) return { ...call, timeoutMs: waitLimitMs(timeoutMs) + REPORT_TIMEOUT_MS };
  return { ...call, timeoutMs: waitLimitMs(timeoutMs ?? REPORT_TIMEOUT_MS) };
}

function ownerOf(taskId: string): string {
  const [, nodeId] = /^([^:]+):\d+$/.exec(taskId) ?? [];
  if (nodeId === undefined) throw illegalArgument(`malformed task id ${taskId}`);
  return nodeId;
}
