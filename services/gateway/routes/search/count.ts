import { parsingError } from '#shared/errors/common.js';
import { stringify } from '#shared/json/stringify.js';
import { encodeSearchShards } from '../../dialect/shard-counts.js';
import type { Route } from '../../route.js';
import { readSearchRequest } from './search-request.js';

export const count: Route = {
  endpoints: ['GET /_count', 'POST /_count', 'GET /:index/_count', 'POST /:index/_count'],
  prepare(restRequest) {
    const { query, ...rest } = restRequest.json() ?? {};
    const [other] = Object.keys(rest);
    if (other !== undefined) throw parsingError(`request does not support [${other}]`);
    const request = readSearchRequest(restRequest.params, stringify({ query, size: 0, track_total_hits: true }));

    return async (backend, call) => {
      const { total, shards } = await backend.search.search(request, call);
      return { encoded: `{"count":${total?.value ?? 0},"_shards":${encodeSearchShards(shards)}}` };
    };
  },
};
