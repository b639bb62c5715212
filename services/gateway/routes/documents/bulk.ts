import { type BulkRequest, type BulkResponse, WriteItemResult } from '#proto/v1/documents.js';
import { warnOfTypes } from '../../dialect/mapping-types.js';
import { readSourceParams } from '../../dialect/source-params.js';
import { weighBulk } from '../../http/body-weight.js';
import { required } from '../../http/body.js';
import type { Route } from '../../route.js';
import { type BulkBody, parseBulkBody } from './bulk-body.js';
import { encodeBulkReply } from './write-reply.js';
import { readWriteOptions } from './write-request.js';

export const bulk: Route = {
  endpoints: ['POST /_bulk', 'PUT /_bulk', 'POST /:index/_bulk', 'PUT /:index/_bulk'],
  weighBody: weighBulk,
  prepare(request) {
    const { params } = request;
    const options = readWriteOptions(params);
    const body = parseBulkBody(required(request.bytes()), {
      index: params.string('index'),
      type: params.string('type'),
      routing: params.string('routing') || undefined,
      pipeline: params.string('pipeline'),
      requireAlias: params.boolean('require_alias'),
      returnSource: readSourceParams(params),
    });
    if (body.items.some(({ type }) => type !== undefined)) warnOfTypes(request);

    return async (backend, call) => {
      const response = await writeReadable(body, (items) => backend.documents.bulk({ items, ...options }, call));
      return { encoded: encodeBulkReply(response.tookMs, body.items, response.items) };
    };
  },
};

/** Gives a result for every item, although only the readable ones are written. */
async function writeReadable(
  { items, unreadable }: BulkBody,
  write: (items: BulkRequest['items']) => Promise<BulkResponse>,
): Promise<BulkResponse> {
  if (unreadable.size === 0) return write(items);
  const readable = items.filter((_, slot) => !unreadable.has(slot));
  const response = readable.length > 0 ? await write(readable) : { tookMs: 0, items: [] };
  let next = 0;
  const results = items.map(({ index, id }, slot) => {
    const failure = unreadable.get(slot);
    return failure === undefined ? response.items[next++] : WriteItemResult.create({ index, id, failure });
  });
  return { tookMs: response.tookMs, items: results };
}
