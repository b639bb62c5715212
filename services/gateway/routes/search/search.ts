import type { Route } from '../../route.js';
import { mergeBodyParams } from './body-params.js';
import { encodeSearchReply } from './search-reply.js';
import { readSearchOptions, readSearchRequest } from './search-request.js';

export const search: Route = {
  endpoints: ['GET /_search', 'POST /_search', 'GET /:index/_search', 'POST /:index/_search'],
  prepare(restRequest) {
    const { params } = restRequest;
    const isTotalAnInteger = params.boolean('rest_total_hits_as_int') ?? false;
    const request = readSearchRequest(params, mergeBodyParams(restRequest.bytes(), params, isTotalAnInteger));
    Object.assign(request, readSearchOptions(params), {
      scrollMs: params.durationMs('scroll'),
      acceptsHitsJson: !isTotalAnInteger,
    });

    return async (backend, call) => {
      const response = await backend.search.search(request, call);
      return { encoded: encodeSearchReply(response, isTotalAnInteger) };
    };
  },
};
