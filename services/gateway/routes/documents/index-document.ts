import { Action, type WriteItem } from '#proto/v1/documents.js';
import { required } from '../../http/body.js';
import type { RestRequest, Route } from '../../route.js';
import { readItem, writeOne } from './write-request.js';

export const indexDocument: Route = {
  endpoints: ['PUT /:index/_doc/:id', 'POST /:index/_doc/:id', 'POST /:index/_doc'],
  prepare(request) {
    // A document without an id is always new, and so one that a data stream takes.
    const implied = request.params.string('id') === undefined ? 'create' : 'index';
    const isCreate = (request.params.choice('op_type', ['index', 'create']) ?? implied) === 'create';
    return writeOne(readWholeDocument(isCreate ? Action.CREATE : Action.INDEX, request), request.params);
  },
};

export function readWholeDocument(action: Action, request: RestRequest): WriteItem {
  const item = readItem(action, request.params);
  item.source = required(request.bytes());
  item.pipeline = request.params.string('pipeline');
  item.requireAlias = request.params.boolean('require_alias') ?? false;
  return item;
}
