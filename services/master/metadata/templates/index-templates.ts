import type { ClusterState } from '#proto/internal/state.js';
import type { IndexTemplate, PutIndexTemplateRequest } from '#proto/v1/templates.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { indexTemplateFor } from '#shared/cluster/templates.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { asPleiadError } from '#shared/errors/error.js';
import { isObject } from '#shared/json/json.js';
import { readMappingJson } from '../mappings.js';
import { withinDefinitionLimit } from '../stored-definitions.js';
import { contentOf, normalized } from './compose.js';
import { without } from './removal.js';
import { checkName, checkNotHidingAll, checkPatterns, invalidTemplate, overlap, tryContent } from './validate.js';

const COMPONENTS_MAX = 256;

export function putIndexTemplate(state: ClusterState, request: PutIndexTemplateRequest): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  const next = withinDefinitionLimit(withIndexTemplate(state, request));
  const stranded = [...state.dataStreams.keys()].filter((name) => isTemplated(state, name) && !isTemplated(next, name));
  if (stranded.length === 0) return next;
  throw illegalArgument(
    `composable template [${request.name}] would cause data streams [${stranded.join(', ')}] to no longer match a ` +
      'data stream template',
  );
}

/** Throws unless the template is valid, and is the only one of its priority for its names. */
export function withIndexTemplate(
  state: ClusterState,
  { name, template: given, create }: Omit<PutIndexTemplateRequest, 'timeouts'>,
): ClusterState {
  if (!given?.indexPatterns.length) throw validationFailed('index patterns are missing');
  if ((given.priority ?? 0) < 0) throw validationFailed('index template priority must be >= 0');
  if (create && state.indexTemplates.has(name)) throw illegalArgument(`index template [${name}] already exists`);
  const template = { ...given, content: given.content && normalized(given.content) };
  checkName(name);
  checkPatterns(name, template.indexPatterns);
  checkComponents(state, name, template);
  checkPriority(state, name, template);
  checkComposition(state, name, template);
  return { ...state, indexTemplates: new Map(state.indexTemplates).set(name, template) };
}

export function deleteIndexTemplates(state: ClusterState, names: string[]): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  const indexTemplates = without(state.indexTemplates, names);
  if (indexTemplates.size === state.indexTemplates.size) return state;
  for (const stream of state.dataStreams.keys()) {
    const [name] = indexTemplateFor(state, stream) ?? [];
    if (name === undefined || indexTemplates.has(name)) continue;
    throw illegalArgument(
      `unable to remove composable templates [${name}] as they are in use by a data streams [${stream}]`,
    );
  }
  return { ...state, indexTemplates };
}

export function requiredComponents({ composedOf, optionalComponents }: IndexTemplate): string[] {
  return composedOf.filter((name) => !optionalComponents.includes(name));
}

/** Throws unless an index can be made from the template and its components. */
export function checkComposition(state: ClusterState, name: string, template: IndexTemplate): void {
  const content = contentOf(state, template, '{index}');
  checkNotHidingAll(name, template.indexPatterns, content);
  try {
    const { _routing: routing } = readMappingJson(tryContent(name, content).mapping);
    if (template.dataStream === undefined) return;
    if (content.aliases.size > 0) throw illegalArgument('[aliases] are not supported in the template of a data stream');
    if (isObject(routing)) throw illegalArgument('a data stream takes no custom routing, so it cannot require one');
  } catch (error) {
    const cause = asPleiadError(error);
    throw illegalArgument(
      `composable template [${name}] template after composition is invalid: ${cause.message}`,
      cause,
    );
  }
}

function checkComponents(state: ClusterState, name: string, template: IndexTemplate): void {
  if (Math.max(template.composedOf.length, template.optionalComponents.length) > COMPONENTS_MAX) {
    throw invalidTemplate(name, `it names more than ${COMPONENTS_MAX} component templates`);
  }
  const missing = requiredComponents(template).filter((component) => !state.componentTemplates.has(component));
  if (missing.length === 0) return;
  throw invalidTemplate(
    name,
    `index template [${name}] specifies component templates [${missing.join(', ')}] that do not exist`,
  );
}

function checkPriority(state: ClusterState, name: string, { indexPatterns, priority = 0 }: IndexTemplate): void {
  const rivals = [...state.indexTemplates].filter(
    ([other, rival]) =>
      other !== name && (rival.priority ?? 0) === priority && overlap(indexPatterns, rival.indexPatterns),
  );
  if (rivals.length === 0) return;
  const listed = rivals.map(([other, rival]) => `${other} => [${rival.indexPatterns.join(', ')}]`);
  throw illegalArgument(
    `index template [${name}] has index patterns [${indexPatterns.join(', ')}] matching patterns from existing ` +
      `templates [${rivals.map(([other]) => other).join()}] with patterns (${listed.join()}) that have the same ` +
      `priority [${priority}], multiple index templates may not match during index creation, please use a different priority`,
  );
}

function isTemplated(state: ClusterState, stream: string): boolean {
  return indexTemplateFor(state, stream)?.[1].dataStream !== undefined;
}
