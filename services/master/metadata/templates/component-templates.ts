import type { ClusterState } from '#proto/internal/state.js';
import type { PutComponentTemplateRequest } from '#proto/v1/templates.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { asPleiadError } from '#shared/errors/error.js';
import { withinDefinitionLimit } from '../stored-definitions.js';
import { normalized } from './compose.js';
import { checkComposition, requiredComponents } from './index-templates.js';
import { without } from './removal.js';
import { checkName, tryContent } from './validate.js';

export function putComponentTemplate(state: ClusterState, request: PutComponentTemplateRequest): ClusterState {
  const { name, template } = request;
  checkBlocks(state, undefined, 'metadata_write');
  if (template?.content === undefined) throw validationFailed('a component template needs a [template]');
  if (request.create && state.componentTemplates.has(name)) {
    throw illegalArgument(`component template [${name}] already exists`);
  }
  checkName(name);
  const content = normalized(template.content);
  tryContent(name, content);
  const componentTemplates = new Map(state.componentTemplates).set(name, { ...template, content });
  const next = withinDefinitionLimit({ ...state, componentTemplates });
  checkUsers(next, name);
  return next;
}

export function deleteComponentTemplates(state: ClusterState, names: string[]): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  const componentTemplates = without(state.componentTemplates, names);
  const doomed = [...state.componentTemplates.keys()].filter((name) => !componentTemplates.has(name));
  if (doomed.length === 0) return state;
  const users = [...state.indexTemplates]
    .filter(([, template]) => requiredComponents(template).some((name) => !componentTemplates.has(name)))
    .map(([name]) => name);
  if (users.length === 0) return { ...state, componentTemplates };
  throw illegalArgument(
    `component templates [${doomed.join(', ')}] cannot be removed as they are still in use by index templates ` +
      `[${users.join(', ')}]`,
  );
}

function checkUsers(state: ClusterState, component: string): void {
  for (const [name, template] of state.indexTemplates) {
    try {
      if (template.composedOf.includes(component)) checkComposition(state, name, template);
    } catch (error) {
      const reason = `updating component template [${component}] results in invalid composable template [${name}] after templates are merged`;
      throw illegalArgument(reason, asPleiadError(error));
    }
  }
}
