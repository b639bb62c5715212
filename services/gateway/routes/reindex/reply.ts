import type { ByQueryResponse, ByQueryResult, ByQueryStatus, DocumentFailure } from '#proto/v1/reindex.js';
import { renderFailure } from '../../dialect/failure.js';
import type { Reply } from '../../route.js';

/** The status is that of the worst failure. `absent` are the counts that the API does not have. */
export function replyOf({ taskId, result }: ByQueryResponse, absent: readonly string[] = []): Reply {
  if (result === undefined) return { json: { task: taskId } };
  const status = result.failures.reduce(
    (worst, { cause }) => Math.max(worst, cause?.status ?? 500),
    result.timedOut ? 408 : 200,
  );
  const hidden = Object.fromEntries(absent.map((name) => [name, undefined]));
  return { status, json: { ...renderResult(result), ...hidden } };
}

export function renderResult({ tookMs, timedOut, status, failures }: ByQueryResult): object {
  return {
    took: tookMs,
    timed_out: timedOut,
    ...(status && renderStatus(status)),
    failures: failures.map(renderDocumentFailure),
  };
}

export function renderStatus(status: ByQueryStatus): object {
  return {
    slice_id: status.sliceId,
    total: status.total,
    updated: status.updated,
    created: status.created,
    deleted: status.deleted,
    batches: status.batches,
    version_conflicts: status.versionConflicts,
    noops: status.noops,
    retries: { bulk: status.bulkRetries, search: status.searchRetries },
    throttled_millis: status.throttledMs,
    requests_per_second: status.requestsPerSecond ?? -1,
    canceled: status.cancelled,
    throttled_until_millis: status.throttledUntilMs,
    slices: status.slices.length > 0 ? status.slices.map(renderStatus) : undefined,
  };
}

function renderDocumentFailure({ index, id, cause }: DocumentFailure): object {
  return { index, id, cause: cause && renderFailure(cause), status: cause?.status };
}
