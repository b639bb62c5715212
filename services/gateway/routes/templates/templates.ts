import type { ComponentTemplate, IndexTemplate, LegacyTemplate } from '#proto/v1/templates.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject, type JsonObject } from '#shared/json/json.js';
import { unwrapType } from '../../dialect/mapping-types.js';
import {
  readComponentTemplate,
  readIndexTemplate,
  readLegacyTemplate,
  renderComponentTemplate,
  renderIndexTemplate,
  renderLegacyTemplate,
} from '../../dialect/templates.js';
import type { RestRequest, Route } from '../../route.js';
import { routesOf } from './kind.js';
import { simulateTemplate } from './simulate.js';

const indexTemplates = routesOf<IndexTemplate>({
  path: '/_index_template',
  read: readIndexTemplate,
  put: (templates, request, call) => templates.putIndexTemplate(request, call),
  remove: (templates, request, call) => templates.deleteIndexTemplates(request, call),
  pick: (response) => response.indexTemplates,
  render: (found, format) => ({
    index_templates: found.map(([name, template]) => ({ name, index_template: renderIndexTemplate(template, format) })),
  }),
  notFound: (name) => notFound(`index template matching [${name}] not found`),
});

const componentTemplates = routesOf<ComponentTemplate>({
  path: '/_component_template',
  read: readComponentTemplate,
  put: (templates, request, call) => templates.putComponentTemplate(request, call),
  remove: (templates, request, call) => templates.deleteComponentTemplates(request, call),
  pick: (response) => response.componentTemplates,
  render: (found, format) => ({
    component_templates: found.map(([name, template]) => ({
      name,
      component_template: renderComponentTemplate(template, format),
    })),
  }),
  notFound: (name) => notFound(`component template matching [${name}] not found`),
});

const legacyTemplates = routesOf<LegacyTemplate>({
  path: '/_template',
  read: (body, request) => readLegacyTemplate(withoutType(body, request), request.params.integer('order')),
  put: (templates, request, call) => templates.putLegacyTemplate(request, call),
  remove: (templates, request, call) => templates.deleteLegacyTemplates(request, call),
  pick: (response) => response.legacyTemplates,
  render: (found, format) =>
    Object.fromEntries(found.map(([name, template]) => [name, renderLegacyTemplate(template, format)])),
});

export const templateRoutes: Route[] = [...indexTemplates, ...componentTemplates, ...legacyTemplates, simulateTemplate];

/** The type is not kept: each index takes the one that it is first written by. */
function withoutType(body: JsonObject, request: RestRequest): JsonObject {
  const { mappings } = body;
  const { mapping } = unwrapType(request, isObject(mappings) ? mappings : {});
  return isObject(mappings) ? { ...body, mappings: mapping } : body;
}

function notFound(reason: string): PleiadError {
  return new PleiadError(404, 'resource_not_found_exception', reason);
}
