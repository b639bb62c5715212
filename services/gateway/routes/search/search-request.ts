import type { SearchRequest } from '#proto/v1/search.js';
import { checkInt32 } from '../../dialect/int32.js';
import { readTypedSelector } from '../../dialect/index-selector.js';
import type { Params } from '../../route.js';

/** Adds what the URL says about where to search. */
export function readSearchRequest(params: Params, body: string): SearchRequest {
  // No index is throttled, so either value is honoured.
  params.boolean('ignore_throttled');
  return {
    indices: readTypedSelector(params),
    body,
    routing: params.list('routing') ?? [],
    preference: params.string('preference'),
    allowPartialResults: params.boolean('allow_partial_search_results'),
  };
}

/** What the URL, or a header of `_msearch`, says about how to search. */
export function readSearchOptions(params: Params): Partial<SearchRequest> {
  // One round trip already gives what the shards would give one by one, so either value is honoured.
  params.boolean('ccs_minimize_roundtrips');
  const count = (name: string): number | undefined => checkInt32(name, params.integer(name));
  const searchType = params.choice('search_type', ['query_then_fetch', 'dfs_query_then_fetch']);
  return {
    typedKeys: params.boolean('typed_keys'),
    globalStatistics: searchType === 'dfs_query_then_fetch',
    requestCache: params.boolean('request_cache'),
    maxConcurrentShardRequests: count('max_concurrent_shard_requests'),
    preFilterShardSize: count('pre_filter_shard_size'),
    batchedReduceSize: count('batched_reduce_size'),
  };
}
