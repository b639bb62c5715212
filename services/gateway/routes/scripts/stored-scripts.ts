import type { StoredScript } from '#proto/v1/scripts.js';
import { illegalArgument } from '#shared/errors/common.js';
import { isObject, type JsonObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { readChangeTimeouts, readFreshness } from '../../dialect/leader-params.js';
import { decodeObject, required } from '../../http/body.js';
import type { Route } from '../../route.js';

const JSON_TYPE = 'application/json; charset=UTF-8';
/** Every stored script is compiled, whichever of these it is said to be for. */
const CONTEXTS = [
  ...['aggregation_selector', 'aggs', 'analysis', 'bucket_aggregation', 'field', 'filter', 'ingest', 'interval'],
  ...['moving-function', 'number_sort', 'score', 'string_sort', 'template', 'terms_set', 'update'],
  ...['aggs_init', 'aggs_map', 'aggs_combine', 'aggs_reduce'],
];

export const scriptLanguages: Route = {
  endpoints: ['GET /_script_language'],
  prepare() {
    const language_contexts = [
      { language: 'mustache', contexts: ['template'] },
      { language: 'painless', contexts: CONTEXTS.filter((name) => name !== 'template').sort() },
    ];
    return () => Promise.resolve({ json: { types_allowed: ['inline', 'stored'], language_contexts } });
  },
};

export const putScript: Route = {
  endpoints: ['PUT /_scripts/:id', 'POST /_scripts/:id', 'PUT /_scripts/:id/:context', 'POST /_scripts/:id/:context'],
  prepare(restRequest) {
    const { params } = restRequest;
    params.choice('context', CONTEXTS);
    const script = readStoredScript(decodeObject(required(restRequest.bytes()), parseExact) ?? {});
    const request = { id: params.path('id'), script, timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.scripts.putScript(request, call) });
  },
};

export const getScript: Route = {
  endpoints: ['GET /_scripts/:id'],
  prepare({ params }) {
    const request = { id: params.path('id'), freshness: readFreshness(params) };
    return async (backend, call) => {
      const { script } = await backend.scripts.getScript(request, call);
      if (script === undefined) return { status: 404, json: { _id: request.id, found: false } };
      const { lang, source, contentType } = script;
      const options = contentType === undefined ? undefined : { content_type: contentType };
      return { json: { _id: request.id, found: true, script: { lang, source, options } } };
    };
  },
};

export const deleteScript: Route = {
  endpoints: ['DELETE /_scripts/:id'],
  prepare({ params }) {
    const request = { id: params.path('id'), timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.scripts.deleteScript(request, call) });
  },
};

function readStoredScript(json: JsonObject): StoredScript {
  const body = new ObjectReader('stored script', json);
  const script = new ObjectReader('script', body.value('script') ?? body.missing('script'));
  body.finish();
  const lang = script.string('lang');
  const given = script.value('source');
  const source = isObject(given) ? stringify(given) : script.string('source');
  const options = new ObjectReader('options', script.object('options') ?? {});
  const contentType = options.string('content_type') ?? (isObject(given) ? JSON_TYPE : undefined);
  // Elasticsearch's own examples give a template sample `params`, which it does not keep either.
  if (lang === 'mustache') script.object('params');
  options.finish();
  script.finish();
  if (!lang) throw illegalArgument('must specify lang for stored script');
  if (!source) throw illegalArgument('must specify source for stored script');
  return { lang, source, contentType };
}
