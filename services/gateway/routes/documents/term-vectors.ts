import type { Document, GetItem, GetRequest, TermFilter } from '#proto/v1/documents.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { Json, JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { stringify } from '#shared/json/stringify.js';
import { checkDocumentCount } from '#shared/runtime/reply-budget.js';
import { renderError } from '../../dialect/failure.js';
import { checkInt32 } from '../../dialect/int32.js';
import type { Params, Route } from '../../route.js';
import { getOne } from './get-request.js';
import { parseVersionType } from './write-request.js';

/** An artificial document has no id, and goes to the shard of this one unless it is routed. */
const STAND_IN_ID = '_doc';
const FLAGS = ['field_statistics', 'term_statistics', 'positions', 'offsets', 'payloads'];

export const termVectors: Route = {
  endpoints: [
    'GET /:index/_termvectors',
    'POST /:index/_termvectors',
    'GET /:index/_termvectors/:id',
    'POST /:index/_termvectors/:id',
  ],
  prepare(restRequest) {
    const { params } = restRequest;
    const item = readItem({ ...restRequest.json(), ...readParams(params), _id: params.string('id') });
    const request = getRequest([item], params);
    return async (backend, call) => {
      const startMs = performance.now();
      return { encoded: encode(await getOne(backend, request, call), item, startMs) };
    };
  },
};

export const multiTermVectors: Route = {
  endpoints: ['GET /_mtermvectors', 'POST /_mtermvectors', 'GET /:index/_mtermvectors', 'POST /:index/_mtermvectors'],
  prepare(restRequest) {
    const { params } = restRequest;
    const body = new ObjectReader('mtermvectors', restRequest.json() ?? {});
    const shared = { ...readParams(params), ...body.object('parameters') };
    const ids = [...(params.list('ids') ?? []), ...(body.strings('ids') ?? [])];
    const listed = body.list('docs');
    checkDocumentCount(listed.length + ids.length);
    const docs: Json[] = [...listed, ...ids.map((id) => ({ _id: id }))];
    body.finish();
    const items = docs.map((doc) => readItem({ ...shared, ...new ObjectReader('docs', { doc }).object('doc') }));
    const request = getRequest(items, params);
    return async (backend, call) => {
      const startMs = performance.now();
      const { documents } = await backend.documents.get(request, call);
      return { encoded: `{"docs":[${documents.map((document, i) => encode(document, items[i], startMs)).join()}]}` };
    };
  },
};

function getRequest(items: GetItem[], params: Params): GetRequest {
  return { items, realtime: params.boolean('realtime'), refresh: false, preference: params.string('preference') };
}

/** The URL's parameters that are given, under the names that a body has for them. */
function readParams(params: Params): JsonObject {
  const given: [string, Json | undefined][] = [
    ['_index', params.string('index')],
    ['_type', params.string('type')],
    ['fields', params.list('fields')],
    ...['routing', 'version', 'version_type'].map((name): [string, Json | undefined] => [name, params.string(name)]),
    ...FLAGS.map((name): [string, Json | undefined] => [name, params.boolean(name)]),
  ];
  return Object.fromEntries(given.filter(([, value]) => value !== undefined));
}

function readItem(json: JsonObject): GetItem {
  const reader = new ObjectReader('termvectors', json);
  const [id, document] = [reader.string('_id'), reader.object('doc')];
  parseVersionType(reader.string('version_type'));
  // No filter sets a payload, so either value is honoured.
  reader.boolean('payloads');
  const analyzers = Object.entries(reader.object('per_field_analyzer') ?? {});
  const item: GetItem = {
    type: reader.string('_type'),
    index: reader.string('_index') ?? '',
    id: id ?? STAND_IN_ID,
    routing: reader.string('routing') || undefined,
    version: reader.integer('version'),
    source: { disabled: true, includes: [], excludes: [] },
    storedFields: [],
    termVectors: {
      fields: reader.strings('fields') ?? [],
      fieldStatistics: reader.boolean('field_statistics') ?? true,
      termStatistics: reader.boolean('term_statistics') ?? false,
      positions: reader.boolean('positions') ?? true,
      offsets: reader.boolean('offsets') ?? true,
      analyzers: new Map(analyzers.map(([field, name]) => [field, String(name)])),
      filter: readFilter(reader.object('filter')),
      document: document && Buffer.from(stringify(document)),
    },
  };
  reader.finish();
  if (id === undefined && document === undefined) throw validationFailed('id or doc is missing');
  if (id !== undefined && document !== undefined) throw illegalArgument('either [id] or [doc] can be given, not both');
  return item;
}

function readFilter(json: JsonObject | undefined): TermFilter | undefined {
  if (json === undefined) return undefined;
  const reader = new ObjectReader('filter', json);
  const count = (key: string): number | undefined => checkInt32(key, reader.integer(key));
  const filter = {
    maxTerms: Math.max(0, count('max_num_terms') ?? 25),
    minTermFrequency: count('min_term_freq') ?? 1,
    maxTermFrequency: count('max_term_freq'),
    minDocFrequency: count('min_doc_freq') ?? 1,
    maxDocFrequency: count('max_doc_freq'),
    minWordLength: count('min_word_length') ?? 0,
    maxWordLength: count('max_word_length') || undefined,
  };
  reader.finish();
  return filter;
}

function encode(
  { index, id, failure, version, found, termVectors: vectors }: Document,
  item: GetItem,
  startMs: number,
): string {
  const identity = { _index: index, _id: item.termVectors?.document === undefined ? id : undefined };
  if (failure !== undefined) return stringify({ ...identity, error: renderError(failure) });
  const head = stringify({ ...identity, _version: version, found, took: Math.floor(performance.now() - startMs) });
  return vectors === undefined ? head : `${head.slice(0, -1)},"term_vectors":${vectors}}`;
}
