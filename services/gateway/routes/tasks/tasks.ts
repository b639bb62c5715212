import type { ListTasksRequest } from '#proto/v1/tasks.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { Backend } from '../../backend.js';
import { renderFailure } from '../../dialect/failure.js';
import type { Params, Route } from '../../route.js';
import { readRate } from '../reindex/options.js';
import { renderResult } from '../reindex/reply.js';
import { readListFormat, readTaskFormat } from './task-reply.js';

export function readTaskFilter(params: Params): (backend: Backend) => ListTasksRequest {
  const request = {
    parentId: params.string('parent_task_id') || undefined,
    nodes: params.list('nodes') ?? [],
    actions: params.list('actions') ?? [],
    detailed: params.boolean('detailed') ?? false,
    waitForCompletion: params.boolean('wait_for_completion') ?? false,
    timeoutMs: params.durationMs('timeout'),
  };
  // `_local` is the node that the client is talking to, which need not be the coordinator's.
  return ({ view }) => ({
    ...request,
    nodes: request.nodes.map((name) => (name === '_local' ? view.localNode.id : name)),
  });
}

const listTasks: Route = {
  endpoints: ['GET /_tasks'],
  prepare({ params }) {
    const filter = readTaskFilter(params);
    const format = readListFormat(params);
    return async (backend, call) => ({ json: format(await backend.tasks.listTasks(filter(backend), call), backend) });
  },
};

const getTask: Route = {
  endpoints: ['GET /_tasks/:task_id'],
  prepare({ params }) {
    const waitForCompletion = params.boolean('wait_for_completion') ?? false;
    const request = { id: params.path('task_id'), waitForCompletion, timeoutMs: params.durationMs('timeout') };
    const render = readTaskFormat(params);
    return async (backend, call) => {
      const { completed, task, result, failure } = await backend.tasks.getTask(request, call);
      const outcome = { response: result && renderResult(result), error: failure && renderFailure(failure) };
      return { json: { completed, task: task && render(task), ...outcome } };
    };
  },
};

const cancelTasks: Route = {
  endpoints: ['POST /_tasks/_cancel', 'POST /_tasks/:task_id/_cancel'],
  prepare({ params }) {
    const id = params.string('task_id');
    const filter = readTaskFilter(params);
    const format = readListFormat(params);
    return async (backend, call) => ({
      json: format(await backend.tasks.cancelTasks({ ...filter(backend), id }, call), backend),
    });
  },
};

const rethrottle: Route = {
  endpoints: [
    'POST /_reindex/:task_id/_rethrottle',
    'POST /_update_by_query/:task_id/_rethrottle',
    'POST /_delete_by_query/:task_id/_rethrottle',
  ],
  prepare({ params }) {
    if (params.string('requests_per_second') === undefined) {
      throw illegalArgument('requests_per_second is a required parameter');
    }
    const request = { id: params.path('task_id'), requestsPerSecond: readRate(params) };
    const format = readListFormat(params);
    return async (backend, call) => ({ json: format(await backend.tasks.rethrottle(request, call), backend) });
  },
};

export const taskRoutes: readonly Route[] = [listTasks, getTask, cancelTasks, rethrottle];
