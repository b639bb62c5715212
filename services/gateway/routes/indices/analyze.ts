import { validationFailed } from '#shared/errors/common.js';
import { stringify } from '#shared/json/stringify.js';
import type { Route } from '../../route.js';

export const analyze: Route = {
  endpoints: ['GET /_analyze', 'POST /_analyze', 'GET /:index/_analyze', 'POST /:index/_analyze'],
  prepare(restRequest) {
    const analysis = restRequest.json();
    if (analysis === undefined) throw validationFailed('text is missing');
    const request = { index: restRequest.params.string('index'), analysis: stringify(analysis) };
    return async (backend, call) => ({ encoded: (await backend.indices.analyze(request, call)).explanation });
  },
};
