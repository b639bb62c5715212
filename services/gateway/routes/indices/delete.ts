import { validationFailed } from '#shared/errors/common.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { readChangeTimeouts } from '../../dialect/leader-params.js';
import type { Route } from '../../route.js';

export const deleteIndex: Route = {
  endpoints: ['DELETE /:index'],
  prepare({ params }) {
    const request = { indices: readIndexSelector(params), timeouts: readChangeTimeouts(params) };
    // No expression at all would select every index.
    if (request.indices.expressions.length === 0) throw validationFailed('index / indices is missing');
    return async (backend, call) => ({ json: await backend.indices.delete(request, call) });
  },
};
