import type { NodeTaskServiceDefinition } from '#proto/internal/tasks.js';
import { type ListTasksRequest, type TaskList, TaskState } from '#proto/v1/tasks.js';
import { cancelled, illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Call, Service } from '#shared/rpc/service.js';
import type { Clock } from '#shared/runtime/runtime.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { waitLimitMs } from '../cluster/wait-limit.js';
import { LISTING, NODE_LISTING } from './kinds.js';
import type { RunningTask } from './running-task.js';
import type { TaskRegistry } from './task-registry.js';

export function taskNotFound(reason: string): PleiadError {
  return new PleiadError(404, 'resource_not_found_exception', reason);
}

/** Answers for the tasks of this coordinator. */
export function createNodeTaskService(registry: TaskRegistry, clock: Clock): Service<typeof NodeTaskServiceDefinition> {
  const listOf = (tasks: RunningTask[], detailed: boolean): TaskList => ({
    tasks: tasks.map((task) => registry.report(task, detailed)),
    failures: [],
  });

  return {
    listTasks: registry.track(NODE_LISTING, async (request: ListTasksRequest, call) => {
      const tasks = select(registry, request);
      // A listing that waited for listings would wait for itself.
      const others = tasks.filter(({ kind }) => kind !== LISTING && kind !== NODE_LISTING);
      if (request.waitForCompletion) await awaitEnd(clock, others, waitLimitMs(request.timeoutMs), call);
      return listOf(tasks, request.detailed);
    }),

    async getTask({ id, waitForCompletion, timeoutMs }, call) {
      const task = named(registry, id);
      if (waitForCompletion) await awaitEnd(clock, [task], waitLimitMs(timeoutMs), call);
      const outcome = waitForCompletion ? task.outcome : undefined;
      return TaskState.create({ task: registry.report(task, true), completed: waitForCompletion, ...outcome });
    },

    async cancelTasks(request, call) {
      const selected = select(registry, request);
      const tasks = selected.filter(({ kind }) => kind.cancellable);
      if (request.id !== undefined && tasks.length < selected.length) {
        throw illegalArgument(`task [${request.id}] doesn't support cancellation`);
      }
      for (const task of tasks) task.cancelFor('by user request');
      if (request.waitForCompletion) await awaitEnd(clock, tasks, waitLimitMs(request.timeoutMs), call);
      return listOf(tasks, request.detailed);
    },

    async rethrottle({ id, requestsPerSecond }) {
      const task = named(registry, id);
      if (task.progress === undefined) throw illegalArgument(`task [${id}] cannot be throttled`);
      task.progress.rethrottle(requestsPerSecond ?? Infinity);
      return listOf([task], true);
    },
  };
}

function named(registry: TaskRegistry, id: string): RunningTask {
  const task = registry.find(id);
  if (task === undefined) throw taskNotFound(`task [${id}] is not found`);
  return task;
}

function select(registry: TaskRegistry, { id, parentId, actions }: ListTasksRequest): RunningTask[] {
  const patterns = (actions.length > 0 ? actions : ['*']).map(wildcardMatcher);
  return (id === undefined ? registry.all() : [named(registry, id)])
    .filter(({ kind }) => patterns.some((matches) => matches(kind.action)))
    .filter(({ parent }) => parentId === undefined || (parent !== undefined && registry.idOf(parent) === parentId));
}

export async function awaitEnd(clock: Clock, tasks: RunningTask[], timeoutMs: number, call?: Call): Promise<void> {
  const undoings: ((() => void) | undefined)[] = [];
  const endings = tasks.map((task) => new Promise<void>((resolve) => undoings.push(task.onEnd(resolve))));
  const givingUp = new Promise((_resolve, reject) => {
    const reason = `Timed out waiting for completion of task after [${timeoutMs}ms]`;
    const timer = clock.after(timeoutMs, () => reject(new PleiadError(408, 'timeout_exception', reason)));
    const stopListening = call?.cancellation?.onCancel(() => reject(cancelled()));
    undoings.push(() => timer.cancel(), stopListening);
  });
  try {
    await Promise.race([Promise.all(endings), givingUp]);
  } finally {
    for (const undo of undoings) undo?.();
  }
}
