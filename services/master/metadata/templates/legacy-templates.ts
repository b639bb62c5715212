import type { ClusterState } from '#proto/internal/state.js';
import { type PutLegacyTemplateRequest, TemplateContent } from '#proto/v1/templates.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { withinDefinitionLimit } from '../stored-definitions.js';
import { normalized } from './compose.js';
import { without } from './removal.js';
import { checkName, checkNotHidingAll, checkPatterns, tryContent } from './validate.js';

export function putLegacyTemplate(state: ClusterState, request: PutLegacyTemplateRequest): ClusterState {
  const { name, template } = request;
  checkBlocks(state, undefined, 'metadata_write');
  if (!template?.indexPatterns.length) throw validationFailed('index patterns are missing');
  if (request.create && state.legacyTemplates.has(name))
    throw illegalArgument(`index_template [${name}] already exists`);
  checkName(name);
  checkPatterns(name, template.indexPatterns);
  const content = normalized(template.content ?? TemplateContent.create());
  checkNotHidingAll(name, template.indexPatterns, content);
  tryContent(name, content);
  const legacyTemplates = new Map(state.legacyTemplates).set(name, { ...template, content });
  return withinDefinitionLimit({ ...state, legacyTemplates });
}

export function deleteLegacyTemplates(state: ClusterState, names: string[]): ClusterState {
  checkBlocks(state, undefined, 'metadata_write');
  const legacyTemplates = without(state.legacyTemplates, names);
  return legacyTemplates.size === state.legacyTemplates.size ? state : { ...state, legacyTemplates };
}
