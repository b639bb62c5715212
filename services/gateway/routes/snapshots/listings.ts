import type { GetSnapshotsRequest, SnapshotInfo } from '#proto/v1/snapshots.js';
import { illegalArgument } from '#shared/errors/common.js';
import { readMasterTimeoutMs } from '../../dialect/leader-params.js';
import { readReportFormat } from '../../reports/report-format.js';
import { durationMsOf, renderSnapshot, renderSnapshotBriefly, renderStatus } from '../../reports/snapshot.js';
import type { Params, Route } from '../../route.js';

const SORT_KEYS = {
  start_time: ({ startTimeMs }) => startTimeMs,
  name: ({ name }) => name,
  repository: ({ repository }) => repository,
  duration: durationMsOf,
  index_count: ({ indices }) => indices.length,
  shard_count: ({ totalShards }) => totalShards,
  failed_shard_count: ({ failures }) => failures.length,
} satisfies Record<string, (snapshot: SnapshotInfo) => string | number>;

export const getSnapshots: Route = {
  endpoints: ['GET /_snapshot/:repository/:snapshot'],
  prepare({ params }) {
    const request = readSnapshotSelector(params);
    const order = readOrder(params);
    const [offset, size] = [params.integer('offset') ?? 0, params.integer('size') ?? -1];
    if (offset < 0 || size === 0 || size < -1) throw illegalArgument('[offset] must be >= 0, and [size] -1 or above 0');
    const render = params.boolean('verbose') === false ? renderSnapshotBriefly : renderSnapshot;
    const omitted = {
      ...(params.boolean('index_names') === false && { indices: undefined }),
      ...(params.boolean('include_repository') === false && { repository: undefined }),
    };
    return async (backend, call) => {
      const all = (await backend.snapshots.getSnapshots(request, call)).snapshots.toSorted(order);
      const page = all.slice(offset, size < 0 ? undefined : offset + size);
      const snapshots = page.map((snapshot) => ({ ...render(snapshot), ...omitted }));
      return { json: { snapshots, total: all.length, remaining: Math.max(0, all.length - offset - page.length) } };
    };
  },
};

export const snapshotStatus: Route = {
  endpoints: [
    'GET /_snapshot/_status',
    'GET /_snapshot/:repository/_status',
    'GET /_snapshot/:repository/:snapshot/_status',
  ],
  prepare({ params }) {
    const request = readSnapshotSelector(params);
    const format = readReportFormat(params);
    return async (backend, call) => {
      const { snapshots } = await backend.snapshots.getSnapshotStatus(request, call);
      return { json: format({ snapshots: snapshots.map(renderStatus) }) };
    };
  },
};

export function readSnapshotSelector(params: Params, snapshots = params.list('snapshot') ?? []): GetSnapshotsRequest {
  return {
    repositories: params.list('repository') ?? [],
    snapshots,
    ignoreUnavailable: params.boolean('ignore_unavailable') ?? false,
    masterTimeoutMs: readMasterTimeoutMs(params),
  };
}

function readOrder(params: Params): (a: SnapshotInfo, b: SnapshotInfo) => number {
  const keyOf = SORT_KEYS[params.choice('sort', Object.keys(SORT_KEYS) as (keyof typeof SORT_KEYS)[]) ?? 'start_time'];
  const sign = params.choice('order', ['asc', 'desc']) === 'desc' ? -1 : 1;
  return (a, b) => sign * (Number(keyOf(a) > keyOf(b)) - Number(keyOf(a) < keyOf(b)));
}
