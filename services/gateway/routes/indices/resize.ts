import { ResizeKind } from '#proto/v1/indices.js';
import { illegalArgument } from '#shared/errors/common.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import { readAliases } from '../../dialect/aliases.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import type { Route } from '../../route.js';

export const resizeRoutes: readonly Route[] = [
  resize('shrink', ResizeKind.SHRINK),
  resize('split', ResizeKind.SPLIT),
  resize('clone', ResizeKind.CLONE),
];

function resize(verb: string, kind: ResizeKind): Route {
  return {
    endpoints: [`PUT /:index/_${verb}/:target`, `POST /:index/_${verb}/:target`],
    prepare(restRequest) {
      const { params } = restRequest;
      if (params.boolean('copy_settings') === false) {
        throw illegalArgument('parameter [copy_settings] can not be explicitly set to [false]');
      }
      const body = new ObjectReader(verb, restRequest.json() ?? {});
      const target = {
        index: params.path('target'),
        settings: stringify(body.object('settings') ?? {}),
        mappings: '',
        aliases: readAliases(body.object('aliases') ?? {}),
        waitForActiveShards: params.string('wait_for_active_shards'),
        timeouts: readChangeTimeouts(params),
      };
      body.finish();
      const request = { kind, source: params.path('index'), target };

      return async (backend, call) => {
        const { acknowledged, shardsAcknowledged, index } = await backend.indices.resize(request, call);
        return { json: { acknowledged, shards_acknowledged: shardsAcknowledged, index } };
      };
    },
  };
}
