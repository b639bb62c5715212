import type { MasterServiceDefinition } from '#proto/internal/master.js';
import type { Service } from '#shared/rpc/service.js';
import { commit, leadingState } from '../../commit.js';
import type { MasterContext } from '../../context.js';
import { deleteComponentTemplates, putComponentTemplate } from './component-templates.js';
import { deleteIndexTemplates, putIndexTemplate } from './index-templates.js';
import { deleteLegacyTemplates, putLegacyTemplate } from './legacy-templates.js';
import { simulateTemplate } from './simulate.js';

type Kind = 'Index' | 'Component' | 'Legacy';
type Method = `put${Kind}Template` | `delete${Kind}Templates` | 'simulateTemplate';

export function serveTemplates(context: MasterContext): Pick<Service<typeof MasterServiceDefinition>, Method> {
  return {
    putIndexTemplate: (request) =>
      commit(context, `put-index-template [${request.name}]`, request.timeouts, (state) =>
        putIndexTemplate(state, request),
      ),
    putComponentTemplate: (request) =>
      commit(context, `put-component-template [${request.name}]`, request.timeouts, (state) =>
        putComponentTemplate(state, request),
      ),
    putLegacyTemplate: (request) =>
      commit(context, `put-template [${request.name}]`, request.timeouts, (state) => putLegacyTemplate(state, request)),
    deleteIndexTemplates: ({ names, timeouts }) =>
      commit(context, `delete-index-template [${names.join()}]`, timeouts, (state) =>
        deleteIndexTemplates(state, names),
      ),
    deleteComponentTemplates: ({ names, timeouts }) =>
      commit(context, `delete-component-template [${names.join()}]`, timeouts, (state) =>
        deleteComponentTemplates(state, names),
      ),
    deleteLegacyTemplates: ({ names, timeouts }) =>
      commit(context, `delete-template [${names.join()}]`, timeouts, (state) => deleteLegacyTemplates(state, names)),
    simulateTemplate: async (request) =>
      simulateTemplate(leadingState(context), request, context.runtime.random.uuid()),
  };
}
