import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { stringify } from '#shared/json/stringify.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import { required } from '../../http/body.js';
import { decodeMapping, fieldsOf } from '../../reports/mapped-fields.js';
import type { Route } from '../../route.js';
import { describeIndices } from './describe.js';

export const getMapping: Route = {
  endpoints: ['GET /_mapping', 'GET /_mappings', 'GET /:index/_mapping', 'GET /:index/_mappings'],
  prepare: ({ params }) => describeIndices(params, (index) => ({ mappings: decodeMapping(index.mappings) })),
};

export const getFieldMapping: Route = {
  endpoints: ['GET /_mapping/field/:fields', 'GET /:index/_mapping/field/:fields'],
  prepare({ params }) {
    if (params.boolean('include_defaults')) throw illegalArgument('[include_defaults] is not supported for fields');
    const matchers = params.path('fields').split(',').map(wildcardMatcher);

    return describeIndices(params, (index) => {
      const entries = fieldsOf(decodeMapping(index.mappings))
        .filter(({ path, type }) => type !== 'object' && matchers.some((matches) => matches(path)))
        .map(({ path, name, definition }) => [path, { full_name: path, mapping: { [name]: definition } }]);
      return { mappings: Object.fromEntries(entries) };
    });
  },
};

export const putMapping: Route = {
  endpoints: ['PUT /:index/_mapping', 'POST /:index/_mapping', 'PUT /:index/_mappings', 'POST /:index/_mappings'],
  prepare(restRequest) {
    const { params } = restRequest;
    required(restRequest.bytes());
    const mapping = restRequest.json();
    if (mapping === undefined) throw validationFailed('mapping source is missing');
    if ('_doc' in mapping) throw illegalArgument('Types cannot be provided in put mapping requests');
    const request = {
      indices: readIndexSelector(params),
      mapping: stringify(mapping),
      writeIndexOnly: params.boolean('write_index_only'),
      timeouts: readChangeTimeouts(params),
    };
    return async (backend, call) => ({ json: await backend.indices.putMapping(request, call) });
  },
};
