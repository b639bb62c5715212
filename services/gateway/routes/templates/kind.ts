import type { Acknowledgement } from '#proto/v1/common.js';
import type { DeleteTemplatesRequest, GetTemplatesResponse } from '#proto/v1/templates.js';
import type { PleiadError } from '#shared/errors/error.js';
import type { JsonObject } from '#shared/json/json.js';
import type { Call } from '#shared/rpc/service.js';
import type { Backend } from '../../backend.js';
import { readChangeTimeouts, readFreshness } from '../../dialect/leader-params.js';
import { readSettingsFormat, type SettingsFormat } from '../../dialect/settings-format.js';
import type { RestRequest, Route } from '../../route.js';

type Templates = Backend['templates'];
type PutRequest<Template> = { name: string; template: Template; create: boolean } & Pick<
  DeleteTemplatesRequest,
  'timeouts'
>;

/** What sets one kind of template apart. All kinds have the same routes. */
export interface TemplateKind<Template> {
  readonly path: `/${string}`;
  read(body: JsonObject, request: RestRequest): Template;
  put(templates: Templates, request: PutRequest<Template>, call: Call): Promise<Acknowledgement>;
  remove(templates: Templates, request: DeleteTemplatesRequest, call: Call): Promise<Acknowledgement>;
  pick(response: GetTemplatesResponse): Map<string, Template>;
  render(found: [string, Template][], formatSettings: SettingsFormat): object;
  /** The error for a name without wildcards. Otherwise finding nothing is a 404 with an empty listing. */
  notFound?(name: string): PleiadError;
}

export function routesOf<Template>(kind: TemplateKind<Template>): Route[] {
  return [putRoute(kind), getRoute(kind), deleteRoute(kind)];
}

function putRoute<Template>(kind: TemplateKind<Template>): Route {
  return {
    endpoints: [`PUT ${kind.path}/:name`, `POST ${kind.path}/:name`],
    prepare(restRequest) {
      const { params } = restRequest;
      // Only a note for the caller's own records.
      params.string('cause');
      const request = {
        name: params.path('name'),
        template: kind.read(restRequest.json() ?? {}, restRequest),
        create: params.boolean('create') ?? false,
        timeouts: readChangeTimeouts(params),
      };
      return async (backend, call) => ({ json: await kind.put(backend.templates, request, call) });
    },
  };
}

function getRoute<Template>(kind: TemplateKind<Template>): Route {
  return {
    endpoints: [`GET ${kind.path}`, `GET ${kind.path}/:name`, `HEAD ${kind.path}/:name`],
    prepare({ params }) {
      const names = params.list('name') ?? [];
      const request = { names, freshness: readFreshness(params) };
      const formatSettings = readSettingsFormat(params);
      return async (backend, call) => {
        const found = [...kind.pick(await backend.templates.getTemplates(request, call))];
        const isMissing = found.length === 0 && names.length > 0;
        if (isMissing && kind.notFound && !names.join().includes('*')) throw kind.notFound(names.join());
        return { status: isMissing ? 404 : 200, json: kind.render(found, formatSettings) };
      };
    },
  };
}

function deleteRoute<Template>(kind: TemplateKind<Template>): Route {
  return {
    endpoints: [`DELETE ${kind.path}/:name`],
    prepare({ params }) {
      const request = { names: params.list('name') ?? [], timeouts: readChangeTimeouts(params) };
      return async (backend, call) => ({ json: await kind.remove(backend.templates, request, call) });
    },
  };
}
