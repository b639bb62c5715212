import type { Document, GetItem, GetRequest } from '#proto/v1/documents.js';
import { fromFailure } from '#shared/errors/error.js';
import type { Call } from '#shared/rpc/service.js';
import type { Backend } from '../../backend.js';
import { readSourceParams } from '../../dialect/source-params.js';
import type { Params } from '../../route.js';
import { parseVersionType } from './write-request.js';

export function readGetOptions(params: Params): Omit<GetRequest, 'items'> {
  return {
    realtime: params.boolean('realtime'),
    refresh: params.boolean('refresh') ?? false,
    preference: params.string('preference'),
  };
}

/** What the URL says about each document to get. */
export function readItemOptions(params: Params): Pick<GetItem, 'type' | 'routing' | 'source' | 'storedFields'> {
  return {
    type: params.string('type'),
    routing: params.string('routing') || undefined,
    source: readSourceParams(params),
    storedFields: params.list('stored_fields') ?? [],
  };
}

export function readGetRequest(params: Params): GetRequest {
  // Under every version type, a read asks for exactly that version.
  parseVersionType(params.string('version_type'));
  const target = { index: params.path('index'), id: params.path('id'), version: params.integer('version') };
  return { items: [{ ...target, ...readItemOptions(params) }], ...readGetOptions(params) };
}

/** The document of a request for one, whose failure is the request's. */
export async function getOne(backend: Backend, request: GetRequest, call: Call): Promise<Document> {
  const [document] = (await backend.documents.get(request, call)).documents;
  if (document.failure !== undefined) throw fromFailure(document.failure);
  return document;
}
