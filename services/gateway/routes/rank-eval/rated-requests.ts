import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type Json, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { Call } from '#shared/rpc/service.js';
import type { Backend } from '../../backend.js';
import { readTemplate } from '../scripts/search-templates.js';

export interface RatedRequest {
  readonly id: string;
  /** By `keyOf`. */
  readonly ratings: ReadonlyMap<string, number>;
  /** The fields of `_source` that each hit is shown with. */
  readonly summaryFields: readonly string[];
  search(backend: Backend, call: Call): Promise<Json> | Json;
}

/** They would cost time, and nothing would show them. */
const FORBIDDEN = new Map([
  ['aggs', 'contain aggregations'],
  ['aggregations', 'contain aggregations'],
  ['suggest', 'contain a suggest section'],
  ['highlight', 'contain a highlighter section'],
  ['explain', 'use explain'],
  ['profile', 'use profile'],
]);

export function keyOf(index: string, id: string): string {
  return `${index}/${id}`;
}

export function readRatedRequests(body: ObjectReader): RatedRequest[] {
  const templates = new Map(body.list('templates').map(readNamedTemplate));
  const requests = body.list('requests').map((json) => readRequest(json, templates));
  if (requests.length === 0)
    throw illegalArgument('Cannot evaluate ranking if no search requests with rated results are provided.');
  return requests;
}

export async function searchBodyOf(request: RatedRequest, size: number, backend: Backend, call: Call): Promise<string> {
  const body = await request.search(backend, call);
  if (!isObject(body)) throw illegalArgument(`the search of the rated request [${request.id}] must be an object`);
  for (const [key, what] of FORBIDDEN) {
    if (body[key] && body[key] !== 'false') throw illegalArgument(`Query in rated requests should not ${what}.`);
  }
  return stringify({ ...body, size, _source: request.summaryFields.length > 0 && request.summaryFields });
}

function readNamedTemplate(json: Json): [string, JsonObject] {
  const reader = new ObjectReader('templates', json);
  const id = reader.string('id') ?? reader.missing('id');
  const template = reader.object('template') ?? reader.missing('template');
  reader.finish();
  return [id, template];
}

function readRequest(json: Json, templates: ReadonlyMap<string, JsonObject>): RatedRequest {
  const reader = new ObjectReader('requests', json);
  const request = {
    id: reader.string('id') ?? reader.missing('id'),
    ratings: readRatings(reader.list('ratings')),
    summaryFields: reader.strings('summary_fields') ?? [],
    search: readSearch(reader, templates),
  };
  reader.finish();
  return request;
}

function readSearch(reader: ObjectReader, templates: ReadonlyMap<string, JsonObject>): RatedRequest['search'] {
  const [own, templateId] = [reader.object('request'), reader.string('template_id')];
  if (own !== undefined && templateId === undefined) return () => own;
  if (own !== undefined || templateId === undefined) throw reader.error('needs either a [request] or a [template_id]');
  const template = templates.get(templateId);
  if (template === undefined) throw reader.error(`names the unknown template [${templateId}]`);
  const params = { ...(isObject(template.params) && template.params), ...reader.object('params') };
  const render = readTemplate(Buffer.from(stringify({ ...template, params })), []);
  return async (backend, call) => parseExact((await render(backend, call)).toString());
}

function readRatings(list: readonly Json[]): Map<string, number> {
  const ratings = new Map<string, number>();
  for (const json of list) {
    const reader = new ObjectReader('ratings', json);
    const [index, id] = ['_index', '_id'].map((key) => reader.string(key) ?? reader.missing(key));
    if (ratings.has(keyOf(index, id)))
      throw illegalArgument(`Found duplicate rated document key [${keyOf(index, id)}]`);
    ratings.set(keyOf(index, id), reader.integer('rating') ?? reader.missing('rating'));
    reader.finish();
  }
  return ratings;
}
