import { Action } from '#proto/v1/documents.js';
import { readSourceParams } from '../../dialect/source-params.js';
import type { Route } from '../../route.js';
import { withUpdateBody } from './update-body.js';
import { checkRetryOnConflict, readItem, writeOne } from './write-request.js';

export const updateDocument: Route = {
  endpoints: ['POST /:index/_update/:id'],
  prepare(request) {
    const { params } = request;
    checkRetryOnConflict(params.integer('retry_on_conflict'));
    const item = readItem(Action.UPDATE, params);
    item.requireAlias = params.boolean('require_alias') ?? false;
    return writeOne(withUpdateBody(item, request.bytes(), readSourceParams(params)), params);
  },
};
