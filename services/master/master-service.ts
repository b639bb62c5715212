import type { MasterServiceDefinition } from '#proto/internal/master.js';
import { stringify } from '#shared/json/stringify.js';
import type { Service } from '#shared/rpc/service.js';
import { explainAllocation } from './allocation/explain/explain.js';
import { commit, commitIndices, leadingState } from './commit.js';
import type { MasterContext } from './context.js';
import { serveIndexCreation } from './index-creation.js';
import { changeAccounts } from './metadata/accounts.js';
import { updateAliases } from './metadata/alias-actions.js';
import { lifecycleRequests } from './lifecycle/requests.js';
import { echoSettings, putClusterSettings } from './metadata/cluster-settings.js';
import { deleteDataStreams } from './metadata/data-streams.js';
import { deleteIndices } from './metadata/delete-index.js';
import { putIndexSettings } from './metadata/index-settings.js';
import { putMapping } from './metadata/mappings.js';
import { addBlock, closeIndices, openIndices } from './metadata/open-close.js';
import { resizeIndex } from './metadata/resize.js';
import { deletePipeline, putPipeline } from './metadata/pipelines.js';
import { deleteScript, putScript } from './metadata/scripts.js';
import { serveTemplates } from './metadata/templates/service.js';
import { serveReroute } from './reroute-request.js';
import { addVotingExclusions, clearVotingExclusions } from './voting-exclusions.js';
import type { StoreFinder } from './watchers/store-finder.js';

export function createMasterService(
  context: MasterContext,
  stores: StoreFinder,
): Service<typeof MasterServiceDefinition> {
  const { clock, random } = context.runtime;
  return {
    ...serveIndexCreation(context),
    ...serveTemplates(context),
    deleteDataStreams: ({ streams, timeouts }) =>
      commit(context, `delete-data-stream [${streams?.expressions.join()}]`, timeouts, (state) =>
        deleteDataStreams(state, streams),
      ),
    openIndex: ({ indices, timeouts }) =>
      commitIndices(context, 'open-indices', timeouts, (state) => openIndices(state, indices)),
    closeIndex: ({ indices, timeouts }) =>
      commitIndices(context, 'close-indices', timeouts, (state) => closeIndices(state, indices)),
    addBlock: (request) =>
      commitIndices(context, 'add-index-block', request.timeouts, (state) => addBlock(state, request)),
    updateAliases: ({ actions, timeouts }) =>
      commit(context, 'index-aliases', timeouts, (state) => updateAliases(state, actions, clock.now())),

    deleteIndex: (request) =>
      commit(context, `delete-index [${request.indices?.expressions.join(',')}]`, request.timeouts, (state) =>
        deleteIndices(state, request.indices),
      ),

    resizeIndex: (request) =>
      commit(context, `resize-index [${request.source}]`, request.target?.timeouts, (state) =>
        resizeIndex(state, request, random.uuid(), clock.now()),
      ),

    putMapping: (request) => commit(context, 'put-mapping', request.timeouts, (state) => putMapping(state, request)),

    putIndexSettings: (request) =>
      commit(context, 'update-settings', request.timeouts, (state) => putIndexSettings(state, request)),

    async putClusterSettings({ settings, timeouts }) {
      const { acknowledged } = await commit(context, 'cluster_update_settings', timeouts, (state) =>
        putClusterSettings(state, settings),
      );
      return { acknowledged, settings: echoSettings(settings) };
    },

    putPipeline: (request) =>
      commit(context, `put-pipeline [${request.id}]`, request.timeouts, (state) => putPipeline(state, request)),
    deletePipeline: ({ id, timeouts }) =>
      commit(context, `delete-pipeline [${id}]`, timeouts, (state) => deletePipeline(state, id)),

    putScript: (request) =>
      commit(context, `put-script [${request.id}]`, request.timeouts, (state) => putScript(state, request)),
    deleteScript: ({ id, timeouts }) =>
      commit(context, `delete-script [${id}]`, timeouts, (state) => deleteScript(state, id)),

    changeAccounts: (command) =>
      commit(context, 'change-accounts', undefined, (state) => changeAccounts(state, command, clock.now())),

    currentVersion: async () => ({ version: leadingState(context).version }),

    async pendingTasks() {
      leadingState(context);
      // Changes run in order of arrival, so all have the same priority.
      const tasks = context.leadership.pendingChanges().map(({ order, source, executing, waitedMs }) => ({
        insertOrder: order,
        priority: 'NORMAL',
        source,
        executing,
        timeInQueueMs: Math.round(waitedMs),
      }));
      return { tasks };
    },

    ...lifecycleRequests(context),

    reroute: (request) => serveReroute(context, stores, request),

    explainAllocation: async (request) => ({
      explanation: stringify(explainAllocation(leadingState(context), request, context.facts())),
    }),

    addVotingExclusions: (request) => addVotingExclusions(context, request),
    clearVotingExclusions: (request) => clearVotingExclusions(context, request),
  };
}
