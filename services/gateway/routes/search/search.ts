import type { Route } from '../../route.js';
import { mergeBodyParams } from './body-params.js';
import { encodeSearchReply } from './search-reply.js';
import { readSearchRequest } from './search-request.js';

export const search: Route = {
  endpoints: ['GET /_search', 'POST /_search', 'GET /:index/_search', 'POST /:index/_search'],
  prepare(restRequest) {
    const { params } = restRequest;
    // Results are never cached, so either value is honoured.
    params.boolean('request_cache');
    params.choice('search_type', ['query_then_fetch']);
    const isTotalAnInteger = params.boolean('rest_total_hits_as_int') ?? false;
    const request = readSearchRequest(params, mergeBodyParams(restRequest.bytes(), params, isTotalAnInteger));
    request.typedKeys = params.boolean('typed_keys');

    return async (backend, call) => {
      const response = await backend.search.search(request, call);
      return { encoded: encodeSearchReply(response, isTotalAnInteger) };
    };
  },
};
