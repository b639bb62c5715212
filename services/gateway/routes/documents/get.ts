import { Splice } from '#shared/json/splice.js';
import type { Route } from '../../route.js';
import { spliceDocument } from './get-reply.js';
import { getOne, readGetRequest } from './get-request.js';

export const getDocument: Route = {
  endpoints: ['GET /:index/_doc/:id', 'HEAD /:index/_doc/:id'],
  prepare({ params }) {
    const request = readGetRequest(params);
    return async (backend, call) => {
      const document = await getOne(backend, request, call);
      return { status: document.found ? 200 : 404, encoded: spliceDocument(new Splice(), document).finish() };
    };
  },
};
