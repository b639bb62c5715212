import { readMasterTimeoutMs } from '../../dialect/leader-params.js';
import { readSettingsFormat } from '../../dialect/settings-format.js';
import { readIndexTemplate, renderContent } from '../../dialect/templates.js';
import type { Route } from '../../route.js';

export const simulateTemplate: Route = {
  endpoints: [
    'POST /_index_template/_simulate',
    'POST /_index_template/_simulate/:name',
    'POST /_index_template/_simulate_index/:index',
  ],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = restRequest.json() ?? {};
    const formatSettings = readSettingsFormat(params);
    // Only a note for the caller's own records.
    params.string('cause');
    const request = {
      index: params.string('index'),
      name: params.string('name'),
      template: Object.keys(body).length === 0 ? undefined : readIndexTemplate(body),
      create: params.boolean('create') ?? false,
      masterTimeoutMs: readMasterTimeoutMs(params),
    };

    return async (backend, call) => {
      const { content, overlapping } = await backend.templates.simulate(request, call);
      if (content === undefined) return { json: {} };
      const { settings, mappings, aliases = {} } = renderContent(content, formatSettings);
      const others = overlapping.map(({ name, indexPatterns }) => ({ name, index_patterns: indexPatterns }));
      return { json: { template: { settings, mappings, aliases }, overlapping: others } };
    };
  },
};
