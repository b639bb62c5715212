import type { ClusterState } from '#proto/internal/state.js';
import type { IndexTemplate, SimulateTemplateRequest, SimulateTemplateResponse } from '#proto/v1/templates.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { indexTemplateFor, type Named } from '#shared/cluster/templates.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { contentOf } from './compose.js';
import { withIndexTemplate } from './index-templates.js';
import { overlap, tryContent } from './validate.js';

/** `uuid` tells a template that the request leaves unnamed from the stored ones. */
export function simulateTemplate(
  stored: ClusterState,
  request: SimulateTemplateRequest,
  uuid: string,
): SimulateTemplateResponse {
  checkBlocks(stored, undefined, 'metadata_read');
  const { index, template: given, create } = request;
  if (index === undefined && given === undefined && request.name === undefined) {
    throw validationFailed('either index name or index template body must be specified for simulation');
  }
  const givenName = request.name ?? `simulate_template_${uuid.toLowerCase()}`;
  const state = given === undefined ? stored : withIndexTemplate(stored, { name: givenName, template: given, create });
  const chosen = index === undefined ? lookUp(state, givenName) : indexTemplateFor(state, index);
  if (chosen === undefined) return { content: undefined, overlapping: [] };

  const [name, template] = chosen;
  const content = contentOf(state, template, index ?? '{index}');
  const mappings = content.mappings && tryContent(name, content).mapping;
  const others = [...state.legacyTemplates, ...[...state.indexTemplates].filter(([other]) => other !== name)];
  const overlapping = others
    .map(([other, { indexPatterns }]) => ({ name: other, indexPatterns }))
    .filter(({ indexPatterns }) => overlap(template.indexPatterns, indexPatterns));
  return { content: { ...content, mappings }, overlapping };
}

function lookUp(state: ClusterState, name: string): Named<IndexTemplate> {
  const template = state.indexTemplates.get(name);
  if (template === undefined) throw illegalArgument(`unable to simulate template [${name}] that does not exist`);
  return [name, template];
}
