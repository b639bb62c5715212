import { ObjectReader } from '#shared/json/object-reader.js';
import { checkInt32 } from '../../dialect/int32.js';
import { readMasterTimeoutMs } from '../../dialect/leader-params.js';
import type { Route } from '../../route.js';

export const explainAllocation: Route = {
  endpoints: ['GET /_cluster/allocation/explain', 'POST /_cluster/allocation/explain'],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = new ObjectReader('allocation explain', restRequest.json() ?? {});
    const request = {
      index: body.string('index'),
      shard: checkInt32('shard', body.integer('shard')),
      primary: body.boolean('primary'),
      currentNode: body.string('current_node'),
      includeYesDecisions: params.boolean('include_yes_decisions') ?? false,
      includeDiskInfo: params.boolean('include_disk_info') ?? false,
      masterTimeoutMs: readMasterTimeoutMs(params),
    };
    body.finish();
    return async (backend, call) => ({ encoded: (await backend.cluster.explainAllocation(request, call)).explanation });
  },
};
