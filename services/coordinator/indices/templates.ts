import type { TemplateServiceDefinition } from '#proto/v1/templates.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import type { Service } from '#shared/rpc/service.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { askLeader, commit, freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';

export function createTemplateService(context: CoordinatorContext): Service<typeof TemplateServiceDefinition> {
  return {
    putIndexTemplate: (request) => commit(context, request.timeouts, (master) => master.putIndexTemplate(request)),
    putComponentTemplate: (request) =>
      commit(context, request.timeouts, (master) => master.putComponentTemplate(request)),
    putLegacyTemplate: (request) => commit(context, request.timeouts, (master) => master.putLegacyTemplate(request)),
    deleteIndexTemplates: (request) =>
      commit(context, request.timeouts, (master) => master.deleteIndexTemplates(request)),
    deleteComponentTemplates: (request) =>
      commit(context, request.timeouts, (master) => master.deleteComponentTemplates(request)),
    deleteLegacyTemplates: (request) =>
      commit(context, request.timeouts, (master) => master.deleteLegacyTemplates(request)),
    simulate: (request) => askLeader(context, request.masterTimeoutMs, (master) => master.simulateTemplate(request)),

    async getTemplates({ names, freshness }) {
      const state = await freshState(context, freshness);
      checkBlocks(state, undefined, 'metadata_read');
      return {
        indexTemplates: select(state.indexTemplates, names),
        componentTemplates: select(state.componentTemplates, names),
        legacyTemplates: select(state.legacyTemplates, names),
      };
    },
  };
}

function select<Template>(templates: Map<string, Template>, patterns: string[]): Map<string, Template> {
  const matchers = (patterns.length === 0 ? ['*'] : patterns).map(wildcardMatcher);
  const selected = [...templates].filter(([name]) => matchers.some((fits) => fits(name)));
  return new Map(selected.sort(([a], [b]) => (a < b ? -1 : 1)));
}
