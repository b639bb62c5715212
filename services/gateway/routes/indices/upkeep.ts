import type { ShardCounts } from '#proto/v1/common.js';
import { boundedMap } from '#shared/runtime/bounded-map.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { checkInt32 } from '../../dialect/int32.js';
import { renderShardCounts } from '../../dialect/shard-counts.js';
import type { Reply, Route } from '../../route.js';

/** Elasticsearch's way to leave `max_num_segments` unset. */
const ANY_NUMBER = -1;
const CONCURRENT_FLUSHES_MAX = 8;

export const refresh: Route = {
  endpoints: ['POST /_refresh', 'GET /_refresh', 'POST /:index/_refresh', 'GET /:index/_refresh'],
  prepare({ params }) {
    const request = { indices: readIndexSelector(params) };
    return async (backend, call) => replyWith(await backend.indices.refresh(request, call));
  },
};

export const clearCache: Route = {
  endpoints: ['POST /_cache/clear', 'POST /:index/_cache/clear'],
  prepare({ params }) {
    const requests = params.boolean('request') === true;
    const segments = [params.boolean('query'), params.boolean('fielddata'), params.list('fields')].some(Boolean);
    // To name no cache is to mean them all.
    const request = {
      indices: readIndexSelector(params),
      requests: requests || !segments,
      segments: segments || !requests,
    };
    return async (backend, call) => replyWith(await backend.indices.clearCache(request, call));
  },
};

export const flush: Route = {
  endpoints: ['POST /_flush', 'GET /_flush', 'POST /:index/_flush', 'GET /:index/_flush'],
  prepare({ params }) {
    const request = {
      indices: readIndexSelector(params),
      force: params.boolean('force') ?? false,
      skipIfOngoing: params.boolean('wait_if_ongoing') === false,
    };
    return async (backend, call) => replyWith(await backend.indices.flush(request, call));
  },
};

/** A plain flush, reported by index. Copies need no sync id to find that they are alike. */
export const syncedFlush: Route = {
  endpoints: ['POST /_flush/synced', 'GET /_flush/synced', 'POST /:index/_flush/synced', 'GET /:index/_flush/synced'],
  prepare({ params }) {
    const request = { indices: readIndexSelector(params), freshness: { local: true } };
    return async (backend, call) => {
      const { indices } = await backend.indices.get(request, call);
      const flushed = await boundedMap(indices, CONCURRENT_FLUSHES_MAX, ({ name }) => {
        const only = { ...request.indices, expressions: [name] };
        return backend.indices.flush({ indices: only, force: false, skipIfOngoing: false }, call);
      });
      const sum = (count: 'total' | 'successful' | 'failed'): number =>
        flushed.reduce((total, counts) => total + counts[count], 0);
      const _shards = { total: sum('total'), successful: sum('successful'), failed: sum('failed') };
      const byIndex = Object.fromEntries(indices.map(({ name }, i) => [name, renderShardCounts(flushed[i])]));
      return { status: _shards.failed > 0 ? 409 : 200, json: { _shards, ...byIndex } };
    };
  },
};

export const forceMerge: Route = {
  endpoints: ['POST /_forcemerge', 'POST /:index/_forcemerge'],
  prepare({ params }) {
    const maxSegments = checkInt32('max_num_segments', params.integer('max_num_segments'));
    const request = {
      indices: readIndexSelector(params),
      maxSegments: maxSegments === ANY_NUMBER ? undefined : maxSegments,
      onlyExpungeDeletes: params.boolean('only_expunge_deletes') ?? false,
      skipFlush: params.boolean('flush') === false,
    };
    return async (backend, call) => replyWith(await backend.indices.forceMerge(request, call));
  },
};

function replyWith(counts: ShardCounts): Reply {
  return { json: { _shards: renderShardCounts(counts) } };
}
