import type { ShardCounts } from '#proto/v1/common.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { checkInt32 } from '../../dialect/int32.js';
import { renderShardCounts } from '../../dialect/shard-counts.js';
import type { Reply, Route } from '../../route.js';

/** Elasticsearch's way to leave `max_num_segments` unset. */
const ANY_NUMBER = -1;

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
