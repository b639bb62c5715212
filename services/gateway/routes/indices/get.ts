import { renderAliases } from '../../dialect/aliases.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { readFreshness } from '../../dialect/leader-params.js';
import { decodeMapping } from '../../reports/mapped-fields.js';
import type { Route } from '../../route.js';
import { describeIndices } from './describe.js';
import { readSettingsReport } from './settings.js';

export const getIndex: Route = {
  endpoints: ['GET /:index'],
  prepare({ params }) {
    const reportSettings = readSettingsReport(params);
    return describeIndices(params, (index) => ({
      aliases: renderAliases(index.aliases),
      mappings: decodeMapping(index.mappings),
      ...reportSettings(index),
    }));
  },
};

export const indexExists: Route = {
  endpoints: ['HEAD /:index'],
  prepare({ params }) {
    const request = { indices: readIndexSelector(params), freshness: readFreshness(params) };
    request.indices.allowNoIndices ??= false;
    // It takes the parameters of the GET, though it has no body for them to shape.
    readSettingsReport(params);
    return async (backend, call) => {
      await backend.indices.get(request, call);
      return { text: '' };
    };
  },
};
