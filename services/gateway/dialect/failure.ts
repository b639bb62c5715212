import type { Failure, ShardFailure } from '#proto/v1/common.js';
import type { JsonObject } from '#shared/json/json.js';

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
  return { root_cause: (ofShards.length > 0 ? ofShards : [failure]).map(describe), ...renderFailure(failure) };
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

function describe({ type, reason, details }: Failure): JsonObject {
  return { type, reason, ...Object.fromEntries(details) };
}

function distinct(failures: readonly ShardFailure[]): ShardFailure[] {
  const firstOfKind = new Map<string, ShardFailure>();
  for (const failure of failures) {
    const kind = JSON.stringify([failure.index, failure.reason?.type, failure.reason?.reason]);
    if (!firstOfKind.has(kind)) firstOfKind.set(kind, failure);
  }
  return [...firstOfKind.values()];
}
