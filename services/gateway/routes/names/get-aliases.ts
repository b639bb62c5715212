import type { GetAliasesRequest } from '#proto/v1/aliases.js';
import { renderAliases } from '../../dialect/aliases.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { readFreshness } from '../../dialect/leader-params.js';
import type { Params, Route } from '../../route.js';

export const getAliases: Route = {
  endpoints: [
    'GET /_alias',
    'GET /_aliases',
    'GET /_alias/:name',
    'GET /:index/_alias',
    'GET /:index/_aliases',
    'GET /:index/_alias/:name',
  ],
  prepare({ params }) {
    const request = readAliasQuery(params);
    return async (backend, call) => {
      const { indices, missing } = await backend.aliases.getAliases(request, call);
      const found = Object.fromEntries(
        indices.map(({ index, aliases }) => [index, { aliases: renderAliases(aliases) }]),
      );
      if (missing.length === 0) return { json: found };
      const error = `${missing.length === 1 ? 'alias' : 'aliases'} [${missing.join()}] missing`;
      return { status: 404, json: { error, status: 404, ...found } };
    };
  },
};

export const aliasExists: Route = {
  endpoints: ['HEAD /_alias/:name', 'HEAD /:index/_alias', 'HEAD /:index/_alias/:name'],
  prepare({ params }) {
    const request = readAliasQuery(params);
    return async (backend, call) => {
      const { indices, missing } = await backend.aliases.getAliases(request, call);
      const exists = missing.length === 0 && indices.some(({ aliases }) => aliases.size > 0);
      return { status: exists ? 200 : 404, text: '' };
    };
  },
};

export function readAliasQuery(params: Params): GetAliasesRequest {
  return { indices: readIndexSelector(params), names: params.list('name') ?? [], freshness: readFreshness(params) };
}
