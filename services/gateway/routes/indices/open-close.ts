import { type AvailabilityRequest, type AvailabilityResponse, IndexBlock } from '#proto/v1/indices.js';
import { illegalArgument } from '#shared/errors/common.js';
import { renderShardFailures } from '../../dialect/failure.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import type { Params, Reply, Route } from '../../route.js';

const BLOCKS = new Map([
  ['metadata', IndexBlock.METADATA],
  ['read', IndexBlock.READ],
  ['read_only', IndexBlock.READ_ONLY],
  ['write', IndexBlock.WRITE],
]);

export const openIndex: Route = {
  endpoints: ['POST /:index/_open'],
  prepare({ params }) {
    const request = readRequest(params);
    return async (backend, call) => replyWith(await backend.indices.open(request, call), undefined);
  },
};

export const closeIndex: Route = {
  endpoints: ['POST /:index/_close'],
  prepare({ params }) {
    const request = readRequest(params);
    return async (backend, call) => {
      const response = await backend.indices.close(request, call);
      const results = response.indices.map((name) => [name, { closed: true, failures: failuresOf(response, name) }]);
      return replyWith(response, Object.fromEntries(results));
    };
  },
};

export const addBlock: Route = {
  endpoints: ['PUT /:index/_block/:block'],
  prepare({ params }) {
    const kind = params.path('block');
    const block = BLOCKS.get(kind);
    if (block === undefined) throw illegalArgument(`block [${kind}] is none of [${[...BLOCKS.keys()].join(', ')}]`);
    const request = { indices: readIndexSelector(params), block, timeouts: readChangeTimeouts(params) };
    return async (backend, call) => {
      const response = await backend.indices.addBlock(request, call);
      const results = response.indices.map((name) => ({ name, blocked: true, failures: failuresOf(response, name) }));
      return replyWith(response, results);
    };
  },
};

function readRequest(params: Params): AvailabilityRequest {
  return {
    indices: readIndexSelector(params),
    waitForActiveShards: params.string('wait_for_active_shards'),
    timeouts: readChangeTimeouts(params),
  };
}

function replyWith({ acknowledged, shardsAcknowledged }: AvailabilityResponse, indices: unknown): Reply {
  return { json: { acknowledged, shards_acknowledged: shardsAcknowledged, indices } };
}

function failuresOf({ failures }: AvailabilityResponse, name: string): unknown {
  const own = failures.filter(({ index }) => index === name);
  return own.length > 0 ? renderShardFailures(own) : undefined;
}
