import { Action } from '#proto/v1/documents.js';
import type { Route } from '../../route.js';
import { readItem, writeOne } from './write-request.js';

export const deleteDocument: Route = {
  endpoints: ['DELETE /:index/_doc/:id'],
  prepare: ({ params }) => writeOne(readItem(Action.DELETE, params), params),
};
