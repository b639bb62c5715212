import type { ClusterState } from '#proto/internal/state.js';
import type { CreateIndexRequest } from '#proto/v1/indices.js';
import type { TemplateContent } from '#proto/v1/templates.js';
import { resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import { withType } from '#shared/cluster/mapping-types.js';
import { indexSettings, withIndex } from '#shared/cluster/state.js';
import { indexTemplateFor, legacyLayersFor, settingsOf } from '#shared/cluster/templates.js';
import { illegalArgument } from '#shared/errors/common.js';
import { readSettings } from '#shared/settings/flatten.js';
import { hiddenSetting, parseActiveShards } from '#shared/settings/index-settings.js';
import { withAliases } from './aliases.js';
import { checkWaitForActiveShards } from './index-settings.js';
import { checkNameIsFree, newIndex } from './new-index.js';
import { compose, contentOf, namedFor, normalized } from './templates/compose.js';

/** What the request gives overrides what templates do. */
export function createIndex(
  state: ClusterState,
  request: CreateIndexRequest,
  uuid: string,
  nowMs: number,
): ClusterState {
  const providedName = request.index;
  const name = resolveDateMath(providedName, nowMs);
  checkNameIsFree(state, name);
  const { settings, mappings, aliases } = overTemplates(state, name, normalized(request));
  const index = newIndex(state, { name, providedName, uuid, settings: readSettings(settings), mappings }, nowMs);
  checkWaitForActiveShards(indexSettings(index), parseActiveShards(request.waitForActiveShards ?? '0'));
  const named = new Map([...aliases].map(([aliasName, alias]) => [resolveDateMath(aliasName, nowMs), alias]));
  return withAliases(withIndex(state, withType(index, request.type)), name, named);
}

function overTemplates(state: ClusterState, name: string, given: TemplateContent): TemplateContent {
  const settings = settingsOf([given]);
  const hidden = settings.values.has(hiddenSetting.key) ? settings.get(hiddenSetting) : undefined;
  const [templateName, template] = indexTemplateFor(state, name, hidden) ?? [];
  if (template === undefined) {
    const layers = legacyLayersFor(state, name, hidden).map((layer) => namedFor(name, layer));
    return layers.length === 0 ? given : compose([...layers, given], 'legacy');
  }
  if (template.dataStream === undefined) return compose([contentOf(state, template, name), given], 'composable');
  throw illegalArgument(
    `cannot create index with name [${name}], because it matches with template [${templateName}] that creates ` +
      'data streams only, use create data stream api instead',
  );
}
