import { Action } from '#proto/v1/documents.js';
import type { Route } from '../../route.js';
import { readWholeDocument } from './index-document.js';
import { writeOne } from './write-request.js';

export const createDocument: Route = {
  endpoints: ['PUT /:index/_create/:id', 'POST /:index/_create/:id'],
  prepare(request) {
    request.params.choice('op_type', ['create']);
    return writeOne(readWholeDocument(Action.CREATE, request), request.params);
  },
};
