import { stringify } from '#shared/json/stringify.js';
import { encodeSearchShards } from '../../dialect/shard-counts.js';
import type { Route } from '../../route.js';
import { readSoleQuery } from './query-params.js';
import { encodeClusters } from './search-reply.js';
import { readSearchRequest } from './search-request.js';

export const count: Route = {
  endpoints: ['GET /_count', 'POST /_count', 'GET /:index/_count', 'POST /:index/_count'],
  prepare(restRequest) {
    const query = readSoleQuery(restRequest);
    const { params } = restRequest;
    const limits = { min_score: params.string('min_score'), terminate_after: params.integer('terminate_after') };
    const request = readSearchRequest(
      restRequest.params,
      stringify({ query, ...limits, size: 0, track_total_hits: true }),
    );

    return async (backend, call) => {
      const response = await backend.search.search(request, call);
      const { total, shards, terminatedEarly } = response;
      const terminated = terminatedEarly === undefined ? '' : `"terminated_early":${terminatedEarly},`;
      const searched = `"_shards":${encodeSearchShards(shards)}${encodeClusters(response)}`;
      return { encoded: `{${terminated}"count":${total?.value ?? 0},${searched}}` };
    };
  },
};
