import type { Document } from '#proto/v1/documents.js';
import { validationFailed } from '#shared/errors/common.js';
import { stringify } from '#shared/json/stringify.js';
import { readSourceParams } from '../../dialect/source-params.js';
import type { Route } from '../../route.js';
import { getOne } from '../documents/get-request.js';
import { readSoleQuery } from './query-params.js';

export const explain: Route = {
  endpoints: ['GET /:index/_explain/:id', 'POST /:index/_explain/:id'],
  prepare(restRequest) {
    const { params } = restRequest;
    const query = readSoleQuery(restRequest);
    if (query === undefined) throw validationFailed('query is missing');
    const address = { index: params.path('index'), id: params.path('id'), routing: params.string('routing') };
    const preference = params.string('preference');
    const type = params.string('type');
    const source = readSourceParams(params);
    const storedFields = params.list('stored_fields');

    return async (backend, call) => {
      const request = { ...address, type, preference, query: stringify(query) };
      const { index, found, matched, explanation } = await backend.search.explain(request, call);
      const head = `"_index":${JSON.stringify(index)},"_id":${JSON.stringify(address.id)},"matched":${matched}`;
      if (!found) return { status: 404, encoded: `{${head}}` };
      if (source === undefined && storedFields === undefined)
        return { encoded: `{${head},"explanation":${explanation}}` };
      const items = [{ ...address, source, storedFields: storedFields ?? [] }];
      const document = await getOne(backend, { items, preference, realtime: false, refresh: false }, call);
      return { encoded: `{${head},"explanation":${explanation},"get":${encodeGet(document)}}` };
    };
  },
};

function encodeGet({ found, seqNo, primaryTerm, source, fields }: Document): string {
  const members = [`"_seq_no":${seqNo}`, `"_primary_term":${primaryTerm}`, `"found":${found}`];
  if (source !== undefined) members.push(`"_source":${source.toString()}`);
  if (fields !== undefined) members.push(`"fields":${fields}`);
  return `{${members.join()}}`;
}
