import type { Json } from '#shared/json/json.js';
import { PleiadError } from '#shared/errors/error.js';
import { stringify } from '#shared/json/stringify.js';
import { readTypedSelector } from '../../dialect/index-selector.js';
import { renderShardCounts } from '../../dialect/shard-counts.js';
import type { Route } from '../../route.js';
import { readSoleQuery } from './query-params.js';

export const validateQuery: Route = {
  endpoints: [
    'GET /_validate/query',
    'POST /_validate/query',
    'GET /:index/_validate/query',
    'POST /:index/_validate/query',
  ],
  prepare(restRequest) {
    const { params } = restRequest;
    const indices = readTypedSelector(params);
    const allShards = params.boolean('all_shards') ?? false;
    const explains = [params.boolean('explain'), params.boolean('rewrite')].includes(true);
    const invalid = (error: string): { json: Json } => ({
      json: { valid: false, error: explains ? error : undefined },
    });
    let query: Json | undefined;
    try {
      query = readSoleQuery(restRequest);
    } catch (error) {
      if (!(error instanceof PleiadError) || error.status !== 400) throw error;
      return () => Promise.resolve(invalid(error.message));
    }

    return async (backend, call) => {
      const request = { indices, allShards, query: stringify(query ?? { match_all: {} }) };
      const { syntaxError, shards, verdicts } = await backend.search.validateQuery(request, call);
      if (syntaxError !== undefined) return invalid(syntaxError);
      const explanations = verdicts.map(({ index, shard, explanation, error }) => ({
        index,
        shard: allShards ? shard : undefined,
        valid: error === undefined,
        explanation,
        error,
      }));
      const valid = explanations.every((each) => each.valid);
      return {
        json: {
          _shards: renderShardCounts(shards),
          valid,
          explanations: explains || allShards ? explanations : undefined,
        },
      };
    };
  },
};
