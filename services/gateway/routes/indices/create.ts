import { PleiadError } from '#shared/errors/error.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import { readAliases } from '../../dialect/aliases.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import { unwrapType } from '../../dialect/mapping-types.js';
import type { Route } from '../../route.js';

const unparsable = (reason: string): PleiadError => new PleiadError(400, 'parse_exception', reason);

export const createIndex: Route = {
  endpoints: ['PUT /:index'],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = new ObjectReader('create index', restRequest.json() ?? {}, unparsable);
    const [settings, mappings, aliases] = ['settings', 'mappings', 'aliases'].map((key) => body.object(key) ?? {});
    const [unknown] = body.remainingKeys();
    if (unknown !== undefined) throw unparsable(`unknown key [${unknown}] for create index`);
    const { type, mapping } = unwrapType(restRequest, mappings);
    const request = {
      index: params.path('index'),
      settings: stringify(settings),
      mappings: stringify(mapping),
      type,
      aliases: readAliases(aliases),
      waitForActiveShards: params.string('wait_for_active_shards'),
      timeouts: readChangeTimeouts(params),
    };

    return async (backend, call) => {
      const { acknowledged, shardsAcknowledged, index } = await backend.indices.create(request, call);
      return { json: { acknowledged, shards_acknowledged: shardsAcknowledged, index } };
    };
  },
};
