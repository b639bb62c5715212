import type { ByQueryOptions } from '#proto/v1/reindex.js';
import type { JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { readSourceParams } from '../../dialect/source-params.js';
import { decodeObject } from '../../http/body.js';
import type { Params, RestRequest, Route } from '../../route.js';
import { parseSortParam } from '../search/body-params.js';
import { readQueryParams } from '../search/query-params.js';
import { readSearchRequest } from '../search/search-request.js';
import { readOptions, readScript, withSearch } from './options.js';
import { replyOf } from './reply.js';

export const updateByQuery: Route = {
  endpoints: ['POST /:index/_update_by_query'],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = readBody(restRequest, 'update_by_query');
    const request = { script: readScript(body), pipeline: params.string('pipeline'), options: readRest(params, body) };
    return async (backend, call) => replyOf(await backend.reindex.updateByQuery(request, call), ['created']);
  },
};

export const deleteByQuery: Route = {
  endpoints: ['POST /:index/_delete_by_query'],
  prepare(restRequest) {
    const request = { options: readRest(restRequest.params, readBody(restRequest, 'delete_by_query')) };
    return async (backend, call) => replyOf(await backend.reindex.deleteByQuery(request, call), ['created', 'updated']);
  },
};

function readBody(request: RestRequest, name: string): ObjectReader {
  return new ObjectReader(name, decodeObject(request.bytes(), parseExact) ?? {});
}

/** All in the body that is no option is the search. */
function readRest(params: Params, body: ObjectReader): ByQueryOptions {
  const options = readOptions(params, body, params.string('size'));
  const given = body.remainingKeys().map((key) => [key, body.value(key)]);
  const overrides = Object.entries(readSearchParams(params)).filter(([, value]) => value !== undefined);
  const search = {
    ...readSearchRequest(params, stringify(Object.fromEntries([...given, ...overrides]))),
    globalStatistics: params.choice('search_type', ['query_then_fetch', 'dfs_query_then_fetch'])?.startsWith('dfs'),
    requestCache: params.boolean('request_cache'),
  };
  return withSearch(options, search, params);
}

function readSearchParams(params: Params): JsonObject {
  const source = readSourceParams(params);
  return {
    query: readQueryParams(params),
    size: params.integer('scroll_size'),
    sort: params.list('sort')?.map(parseSortParam),
    from: params.integer('from'),
    timeout: params.string('search_timeout'),
    terminate_after: params.integer('terminate_after'),
    stats: params.list('stats'),
    _source: source && !source.disabled && { includes: source.includes, excludes: source.excludes },
  };
}
