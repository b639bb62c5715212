import { ANY_TYPE } from '#shared/cluster/mapping-types.js';
import { compileMapping } from '#shared/engine/mapping/compile.js';
import type { Mapping } from '#shared/engine/mapping/mapping.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { stringify } from '#shared/json/stringify.js';
import { Settings } from '#shared/settings/setting.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import { readMappingType, unwrapType } from '../../dialect/mapping-types.js';
import { required } from '../../http/body.js';
import { decodeMapping, fieldsOf } from '../../reports/mapped-fields.js';
import type { Route } from '../../route.js';
import { describeIndices } from './describe.js';

export const getMapping: Route = {
  endpoints: ['GET /_mapping', 'GET /_mappings', 'GET /:index/_mapping', 'GET /:index/_mappings'],
  prepare(request) {
    const type = readMappingType(request);
    return describeIndices(request.params, (index) => {
      const mapping = decodeMapping(index.mappings);
      return { mappings: type === undefined ? mapping : { [type]: mapping } };
    });
  },
};

export const getFieldMapping: Route = {
  endpoints: ['GET /_mapping/field/:fields', 'GET /:index/_mapping/field/:fields'],
  prepare({ params }) {
    const withDefaults = params.boolean('include_defaults');
    const matchers = params.path('fields').split(',').map(wildcardMatcher);

    return describeIndices(params, (index) => {
      const json = decodeMapping(index.mappings);
      const mapping = withDefaults ? compileMapping(json, Settings.decode(index.settings)) : undefined;
      const entries = fieldsOf(json)
        .filter(({ path, type }) => type !== 'object' && matchers.some((matches) => matches(path)))
        .map(({ path, name, definition }) => [
          path,
          { full_name: path, mapping: { [name]: { ...definition, ...parametersOf(path, mapping) } } },
        ]);
      return { mappings: Object.fromEntries(entries) };
    });
  },
};

/** Those at their defaults too. */
function parametersOf(path: string, mapping: Mapping | undefined): JsonObject {
  const node = mapping?.names.nodes.get(path);
  if (node?.kind !== 'field') return {};
  return Object.fromEntries([...node.parameters].map(([key, { value }]) => [key, value]));
}

export const putMapping: Route = {
  endpoints: ['PUT /:index/_mapping', 'POST /:index/_mapping', 'PUT /:index/_mappings', 'POST /:index/_mappings'],
  prepare(restRequest) {
    const { params } = restRequest;
    required(restRequest.bytes());
    const given = restRequest.json();
    if (given === undefined) throw validationFailed('mapping source is missing');
    const type = readMappingType(restRequest);
    if (type === undefined && ANY_TYPE in given)
      throw illegalArgument('Types cannot be provided in put mapping requests');
    const { type: outerType = type, mapping } =
      type === undefined ? { mapping: given } : unwrapType(restRequest, given);
    if (outerType !== type) throw illegalArgument(`the path has the type [${type}], but the mapping [${outerType}]`);
    const request = {
      indices: readIndexSelector(params),
      mapping: stringify(mapping),
      type,
      writeIndexOnly: params.boolean('write_index_only'),
      timeouts: readChangeTimeouts(params),
    };
    return async (backend, call) => ({ json: await backend.indices.putMapping(request, call) });
  },
};
