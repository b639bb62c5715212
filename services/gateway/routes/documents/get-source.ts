import { validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Route } from '../../route.js';
import { getOne, readGetRequest } from './get-request.js';

export const getSource: Route = {
  endpoints: ['GET /:index/_source/:id', 'HEAD /:index/_source/:id'],
  prepare({ params }) {
    const request = readGetRequest(params);
    if (request.items[0].source?.disabled) throw validationFailed('fetching source can not be disabled');

    return async (backend, call) => {
      const { index, id, found, source } = await getOne(backend, request, call);
      if (source !== undefined) return { encoded: source };
      const reason = `${found ? 'Source' : 'Document'} not found [${index}]/[${id}]`;
      throw new PleiadError(404, 'resource_not_found_exception', reason);
    };
  },
};
