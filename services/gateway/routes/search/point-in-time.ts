// Under Elasticsearch's paths, and under OpenSearch's.
import type { OpenPointInTimeRequest } from '#proto/v1/search.js';
import { illegalArgument } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { renderShardCounts } from '../../dialect/shard-counts.js';
import type { Params, RestRequest, Route } from '../../route.js';
import { closedReply } from './scroll.js';

const openPit: Route = {
  endpoints: ['POST /:index/_pit'],
  prepare(restRequest) {
    new ObjectReader('open_point_in_time', restRequest.json() ?? {}).finish();
    const request = readOpening(restRequest.params, 'allow_partial_search_results');
    return async (backend, call) => {
      const { id, shards } = await backend.search.openPointInTime(request, call);
      return { json: { id, _shards: { ...renderShardCounts(shards), skipped: 0 } } };
    };
  },
};

const closePit: Route = {
  endpoints: ['DELETE /_pit'],
  prepare(restRequest) {
    const ids = readIds(restRequest, 'id');
    return async (backend, call) =>
      closedReply(await backend.search.closePointsInTime({ ids, all: false }, call), false);
  },
};

const createPointInTime: Route = {
  endpoints: ['POST /:index/_search/point_in_time'],
  prepare({ params }) {
    const request = readOpening(params, 'allow_partial_pit_creation');
    return async (backend, call) => {
      const { id, shards } = await backend.search.openPointInTime(request, call);
      return { json: { pit_id: id, _shards: { ...renderShardCounts(shards), skipped: 0 }, creation_time: Date.now() } };
    };
  },
};

const deletePointInTime: Route = {
  endpoints: ['DELETE /_search/point_in_time'],
  prepare(restRequest) {
    const ids = readIds(restRequest, 'pit_id');
    return async (backend, call) => {
      const { succeeded } = await backend.search.closePointsInTime({ ids, all: false }, call);
      return { json: { pits: ids.map((id) => ({ successful: succeeded, pit_id: id })) } };
    };
  },
};

export const pointInTimeRoutes: readonly Route[] = [openPit, closePit, createPointInTime, deletePointInTime];

function readOpening(params: Params, partialParam: string): OpenPointInTimeRequest {
  return {
    indices: readIndexSelector(params),
    routing: params.list('routing') ?? [],
    preference: params.string('preference'),
    keepAliveMs: params.durationMs('keep_alive'),
    allowPartialResults: params.boolean(partialParam) ?? false,
  };
}

function readIds(restRequest: RestRequest, key: string): string[] {
  const body = new ObjectReader('close_point_in_time', restRequest.json() ?? {}, illegalArgument);
  const ids = body.strings(key) ?? [];
  body.finish();
  return ids;
}
