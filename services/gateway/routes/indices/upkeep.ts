import type { ShardCounts } from '#proto/v1/common.js';
import { illegalArgument } from '#shared/errors/common.js';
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
    const request = { indices: readIndexSelector(params) };
    // What workers keep for a segment goes with that segment, and is never out of date.
    const kept = ['query', 'fielddata'].find((name) => params.boolean(name)) ?? (params.list('fields') && 'fields');
    if (kept !== undefined)
      throw illegalArgument(`[${kept}] is not supported: only the [request] cache can be cleared`);
    if (params.boolean('request') === false) throw illegalArgument('only the [request] cache can be cleared');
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
