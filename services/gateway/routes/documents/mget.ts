import type { GetItem } from '#proto/v1/documents.js';
import { parseSourceFilter } from '#shared/engine/search/source-filter.js';
import type { Json } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { Splice } from '#shared/json/splice.js';
import { checkDocumentCount } from '#shared/runtime/reply-budget.js';
import { warnOfTypes } from '../../dialect/mapping-types.js';
import { parseInteger } from '../../http/params.js';
import type { Route } from '../../route.js';
import { spliceDocument } from './get-reply.js';
import { readGetOptions, readItemOptions } from './get-request.js';
import { parseVersionType } from './write-request.js';

export const multiGet: Route = {
  endpoints: ['GET /_mget', 'POST /_mget', 'GET /:index/_mget', 'POST /:index/_mget'],
  prepare(request) {
    const { params } = request;
    const defaults: GetItem = { index: params.string('index') ?? '', id: '', ...readItemOptions(params) };
    const options = readGetOptions(params);
    const body = new ObjectReader('mget', request.json() ?? {});
    const docs = body.list('docs');
    const ids = body.strings('ids') ?? [];
    checkDocumentCount(docs.length + ids.length);
    const items = [...docs.map((doc) => readDoc(doc, defaults)), ...ids.map((id) => ({ ...defaults, id }))];
    body.finish();
    if (items.some(({ type }) => type !== undefined)) warnOfTypes(request);

    return async (backend, call) => {
      const { documents } = await backend.documents.get({ items, ...options }, call);
      const reply = new Splice().text('{"docs":[');
      documents.forEach((document, slot) => spliceDocument(reply.text(slot > 0 ? ',' : ''), document));
      return { encoded: reply.text(']}').finish() };
    };
  },
};

function readDoc(doc: Json, defaults: GetItem): GetItem {
  const reader = new ObjectReader('docs', doc);
  const source = reader.value('_source');
  const version = reader.string('version');
  parseVersionType(reader.string('version_type'));
  const item: GetItem = {
    index: reader.string('_index') ?? defaults.index,
    type: reader.string('_type') ?? defaults.type,
    id: reader.string('_id') ?? defaults.id,
    routing: reader.string('routing') || defaults.routing,
    source: source === undefined ? defaults.source : parseSourceFilter(source),
    storedFields: reader.strings('stored_fields') ?? defaults.storedFields,
    version: version === undefined ? undefined : parseInteger(version, 'version'),
  };
  reader.finish();
  return item;
}
