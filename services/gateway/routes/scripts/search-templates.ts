// A template becomes a search body here, and is a plain search from then on.
import { sourceOf } from '#shared/cluster/stored-scripts.js';
import { validationFailed } from '#shared/errors/common.js';
import { isObject } from '#shared/json/json.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import type { Call } from '#shared/rpc/service.js';
import { renderTemplate } from '#shared/script/mustache.js';
import type { Backend } from '../../backend.js';
import { decodeObject, required } from '../../http/body.js';
import { RequestParams } from '../../http/params.js';
import type { Route } from '../../route.js';
import { mergeBodyParams } from '../search/body-params.js';
import { multiSearchRoute } from '../search/multi-search.js';
import { encodeSearchReply } from '../search/search-reply.js';
import { readSearchOptions, readSearchRequest } from '../search/search-request.js';

type Render = (backend: Backend, call: Call) => Promise<Buffer>;

const NO_PARAMS = new RequestParams({}, {});
/** Beside a template, these go into the search that it renders. */
const SWITCHES = ['explain', 'profile'];

export const searchTemplate: Route = {
  endpoints: [
    'GET /_search/template',
    'POST /_search/template',
    'GET /:index/_search/template',
    'POST /:index/_search/template',
  ],
  prepare(restRequest) {
    const { params } = restRequest;
    const isTotalAnInteger = params.boolean('rest_total_hits_as_int') ?? false;
    const render = readTemplate(
      required(restRequest.bytes()),
      SWITCHES.filter((name) => params.boolean(name)),
    );
    const request = {
      ...readSearchRequest(params, ''),
      ...readSearchOptions(params),
      scrollMs: params.durationMs('scroll'),
    };
    return async (backend, call) => {
      const body = mergeBodyParams(await render(backend, call), NO_PARAMS, isTotalAnInteger);
      return { encoded: encodeSearchReply(await backend.search.search({ ...request, body }, call), isTotalAnInteger) };
    };
  },
};

export const multiSearchTemplate = multiSearchRoute('_msearch/template', (line, toSearchBody) => {
  const render = readTemplate(line, []);
  return async (backend, call) => toSearchBody(await render(backend, call));
});

export const renderSearchTemplate: Route = {
  endpoints: [
    'GET /_render/template',
    'POST /_render/template',
    'GET /_render/template/:id',
    'POST /_render/template/:id',
  ],
  prepare(restRequest) {
    const render = readTemplate(restRequest.bytes(), [], restRequest.params.string('id'));
    return async (backend, call) => ({
      encoded: stringify({ template_output: parseExact((await render(backend, call)).toString()) }),
    });
  },
};

export function readTemplate(bytes: Buffer, switchedOn: readonly string[], idInPath?: string): Render {
  const body = new ObjectReader('search_template', decodeObject(bytes, parseExact) ?? {});
  const given = body.value('source') ?? body.value('inline') ?? '';
  const source = isObject(given) ? stringify(given) : String(given);
  const id = [body.string('id'), idInPath].findLast((each) => each !== undefined);
  const params = body.object('params') ?? {};
  const switches = SWITCHES.filter((name) => body.boolean(name) ?? switchedOn.includes(name));
  body.finish();
  if (id === undefined && source === '') throw validationFailed('template is missing');

  return async (backend, call) => {
    const stored =
      id === undefined ? undefined : (await backend.scripts.getScript({ id, freshness: { local: true } }, call)).script;
    const text = renderTemplate(
      id === undefined ? source : sourceOf(id, stored, 'mustache'),
      params,
      stored?.contentType,
    );
    if (switches.length === 0) return Buffer.from(text);
    const search = decodeObject(Buffer.from(text), parseExact);
    return Buffer.from(stringify({ ...search, ...Object.fromEntries(switches.map((name) => [name, true])) }));
  };
}
