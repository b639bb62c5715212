// The results of background tasks, each a document of a hidden index under its task's id. `task` is there to be searched;
// `state` is the whole `TaskState`, as protobuf in base64.
import { Action, BulkRequest, DocumentServiceDefinition, GetRequest, RefreshPolicy } from '#proto/v1/documents.js';
import { CreateIndexRequest, IndexServiceDefinition } from '#proto/v1/indices.js';
import { type Task, TaskState } from '#proto/v1/tasks.js';
import { formatTooNew } from '#shared/errors/common.js';
import { fromFailure, hasType, PleiadError } from '#shared/errors/error.js';
import type { Call } from '#shared/rpc/service.js';
import { asSystem } from '#shared/security/access/admit.js';
import type { CoordinatorContext } from '../context.js';
import { ownService } from '../own-service.js';
import type { Outcome } from './running-task.js';

const INDEX = '.tasks';
const FORMAT_VERSION = 1;
const SETTINGS = { hidden: true, number_of_shards: 1, auto_expand_replicas: '0-1' };
const TASK_FIELDS = {
  node: { type: 'keyword' },
  id: { type: 'long' },
  action: { type: 'keyword' },
  description: { type: 'text' },
  start_time_in_millis: { type: 'long' },
};
const MAPPINGS = { dynamic: false, properties: { completed: { type: 'boolean' }, task: { properties: TASK_FIELDS } } };

export async function storeResult(
  context: CoordinatorContext,
  task: Task,
  outcome: Outcome,
  call: Call,
): Promise<void> {
  const { nodeId, number, action, description, startTimeMs } = task;
  const state = TaskState.encode(TaskState.create({ task, completed: true, ...outcome })).finish();
  const document = {
    format_version: FORMAT_VERSION,
    completed: true,
    task: { node: nodeId, id: number, action, description, start_time_in_millis: startTimeMs },
    state: Buffer.from(state).toString('base64'),
  };
  const source = Buffer.from(JSON.stringify(document));
  const items = [{ action: Action.INDEX, index: INDEX, id: `${nodeId}:${number}`, source, pipeline: '_none' }];
  if (!context.view.state.indices.has(INDEX)) await createIndex(context, call);
  const request = BulkRequest.create({ items, refresh: RefreshPolicy.IMMEDIATE });
  const [{ failure }] = (await ownService(context, DocumentServiceDefinition).bulk(request, asSystem(call))).items;
  if (failure !== undefined) throw fromFailure(failure);
}

export async function loadResult(context: CoordinatorContext, id: string, call?: Call): Promise<TaskState | undefined> {
  const request = GetRequest.create({ items: [{ index: INDEX, id }] });
  const [{ failure, source }] = (await ownService(context, DocumentServiceDefinition).get(request, asSystem(call)))
    .documents;
  if (failure !== undefined && failure.type !== 'index_not_found_exception') throw fromFailure(failure);
  if (source === undefined) return undefined;

  const { format_version: version, state } = JSON.parse(source.toString()) as Record<string, unknown>;
  if (typeof version !== 'number' || typeof state !== 'string') {
    throw new PleiadError(500, 'illegal_state_exception', `the document [${id}] in [${INDEX}] is no task's result`);
  }
  if (version > FORMAT_VERSION) throw formatTooNew(`the result of task [${id}]`, version, FORMAT_VERSION);
  return TaskState.decode(Buffer.from(state, 'base64'));
}

async function createIndex(context: CoordinatorContext, call: Call): Promise<void> {
  const request = { index: INDEX, settings: JSON.stringify(SETTINGS), mappings: JSON.stringify(MAPPINGS) };
  try {
    await ownService(context, IndexServiceDefinition).create(CreateIndexRequest.create(request), asSystem(call));
  } catch (error) {
    if (!hasType(error, 'resource_already_exists_exception')) throw error;
  }
}
