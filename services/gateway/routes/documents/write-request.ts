import {
  type Action,
  type BulkRequest,
  type Condition,
  RefreshPolicy,
  VersionType,
  type WriteItem,
} from '#proto/v1/documents.js';
import { illegalArgument } from '#shared/errors/common.js';
import { fromFailure } from '#shared/errors/error.js';
import { NO_BYTES } from '../../http/body.js';
import type { Params, Route } from '../../route.js';
import { encodeWriteResult, statusOf } from './write-reply.js';

const REFRESH_POLICIES = new Map([
  ['', RefreshPolicy.IMMEDIATE],
  ['true', RefreshPolicy.IMMEDIATE],
  ['false', RefreshPolicy.UNSPECIFIED],
  ['wait_for', RefreshPolicy.WAIT_FOR],
]);

const VERSION_TYPES = new Map([
  ['internal', VersionType.UNSPECIFIED],
  ['external', VersionType.EXTERNAL],
  ['external_gt', VersionType.EXTERNAL],
  ['external_gte', VersionType.EXTERNAL_GTE],
]);

export function parseVersionType(name = 'internal'): VersionType {
  const type = VERSION_TYPES.get(name);
  if (type === undefined) throw illegalArgument(`No version type match [${name}]`);
  return type;
}

/** Updates to a document are applied one at a time and never conflict, so any number of retries is honoured. */
export function checkRetryOnConflict(retries = 0): void {
  if (retries < 0) throw illegalArgument(`[retry_on_conflict] must not be negative, but was [${retries}]`);
}

/** Every item is made here, so that all have one shape in the loops over them. */
export function newItem(action: Action, index: string): WriteItem {
  return {
    action,
    index,
    id: undefined,
    routing: undefined,
    source: NO_BYTES,
    condition: undefined,
    update: undefined,
    pipeline: undefined,
    requireAlias: false,
    type: undefined,
  };
}

/** The item's condition, which it is given if it has none. */
export function conditionOf(item: WriteItem): Condition {
  return (item.condition ??= { versionType: VersionType.UNSPECIFIED });
}

/** What the URL says about the one document that is written. */
export function readItem(action: Action, params: Params): WriteItem {
  const item = newItem(action, params.path('index'));
  item.id = params.string('id');
  item.type = params.string('type');
  item.routing = params.string('routing') || undefined;
  const condition: Condition = {
    version: params.integer('version'),
    versionType: parseVersionType(params.string('version_type')),
    ifSeqNo: params.integer('if_seq_no'),
    ifPrimaryTerm: params.integer('if_primary_term'),
  };
  const isVersioned = condition.version !== undefined || condition.versionType !== VersionType.UNSPECIFIED;
  if (isVersioned || (condition.ifSeqNo ?? condition.ifPrimaryTerm) !== undefined) item.condition = condition;
  return item;
}

export function readWriteOptions(params: Params): Omit<BulkRequest, 'items'> {
  const name = params.string('refresh') ?? 'false';
  const refresh = REFRESH_POLICIES.get(name);
  if (refresh === undefined) throw illegalArgument(`Unknown value for refresh: [${name}].`);
  return {
    refresh,
    waitForActiveShards: params.string('wait_for_active_shards'),
    timeoutMs: params.durationMs('timeout'),
  };
}

/** The work of a route that writes one document: a bulk of one, whose failure is the request's. */
export function writeOne(item: WriteItem, params: Params): ReturnType<Route['prepare']> {
  const request = { items: [item], ...readWriteOptions(params) };
  return async (backend, call) => {
    const [result] = (await backend.documents.bulk(request, call)).items;
    if (result.failure !== undefined) throw fromFailure(result.failure);
    return { status: statusOf(result), encoded: encodeWriteResult(result) };
  };
}
