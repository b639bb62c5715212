import type { Failure, ShardFailure } from '#proto/v1/common.js';
import type { JsonObject } from '#shared/json/json.js';

/** The details of a `script_exception` that are no strings. */
const JSON_DETAILS = ['script_stack', 'position'];

/** A failure as it stands in a bulk item, or as the cause of another. */
export function renderFailure(failure: Failure): JsonObject {
  const json = describe(failure);
  if (failure.failedShards.length > 0) {
    json.grouped = true;
    json.failed_shards = renderShardFailures(failure.failedShards);
  }
  if (failure.causedBy !== undefined) json.caused_by = renderFailure(failure.causedBy);
  return json;
}

/** A failure as the `error` of a reply, which leads with its root causes. */
export function renderError(failure: Failure): JsonObject {
  const ofShards = distinct(failure.failedShards).flatMap(({ reason }) => reason ?? []);
  return {
    root_cause: (ofShards.length > 0 ? ofShards.map(scriptFaultOr) : [failure]).map(describe),
    ...renderFailure(failure),
  };
}

/** Shards of one index that failed in the same way are shown once. */
export function renderShardFailures(failures: readonly ShardFailure[]): JsonObject[] {
  return distinct(failures).map(({ shard, index, node, reason }) => ({
    shard,
    index,
    node: node || null,
    reason: reason && renderFailure(reason),
  }));
}

/** A query that fails for its script has that as its root cause. */
function scriptFaultOr(failure: Failure): Failure {
  return failure.causedBy?.type === 'script_exception' ? failure.causedBy : failure;
}

function describe({ type, reason, details }: Failure): JsonObject {
  const unfolded = [...details].map(([key, text]) => [key, JSON_DETAILS.includes(key) ? JSON.parse(text) : text]);
  return { type, reason, ...Object.fromEntries(unfolded) };
}

function distinct(failures: readonly ShardFailure[]): ShardFailure[] {
  const firstOfKind = new Map<string, ShardFailure>();
  for (const failure of failures) {
    const kind = JSON.stringify([failure.index, failure.reason?.type, failure.reason?.reason]);
    if (!firstOfKind.has(kind)) firstOfKind.set(kind, failure);
  }
  return [...firstOfKind.values()];
}
