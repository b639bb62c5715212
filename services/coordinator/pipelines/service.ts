import { IngestServiceDefinition } from '#proto/internal/ingest.js';
import type { PipelineServiceDefinition } from '#proto/v1/pipelines.js';
import { serviceOfRole } from '#shared/cluster/role-service.js';
import { illegalArgument } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import type { Service } from '#shared/rpc/service.js';
import { wildcardMatcher } from '#shared/text/wildcard.js';
import { commit, freshState } from '../cluster/leader.js';
import type { CoordinatorContext } from '../context.js';
import { awaitFirstState } from '../readiness.js';

const SIMULATED_ID = '_simulate_pipeline';

export function createPipelineService(context: CoordinatorContext): Service<typeof PipelineServiceDefinition> {
  const { transport, view } = context;
  const ingest = serviceOfRole(IngestServiceDefinition, 'ingest', transport, view);

  function storedDefinition(id: string): string {
    const pipeline = view.state.pipelines.get(id);
    if (pipeline === undefined) throw illegalArgument(`pipeline [${id}] does not exist`);
    return pipeline.definition;
  }

  return {
    async putPipeline(request, call) {
      const { id, pipeline, timeouts } = request;
      const state = await freshState(context, { local: false, masterTimeoutMs: timeouts?.masterTimeoutMs });
      const definition = pipeline?.definition ?? '{}';
      await ingest.simulate({ id, definition, documents: [], verbose: false, stateVersion: state.version }, call);
      return commit(context, timeouts, (master) => master.putPipeline(request));
    },

    async getPipelines({ ids, freshness }) {
      const { pipelines } = await freshState(context, freshness);
      const matchers = (ids.length > 0 ? ids : ['*']).map(wildcardMatcher);
      return { pipelines: new Map([...pipelines].filter(([id]) => matchers.some((matches) => matches(id)))) };
    },

    deletePipeline: (request) => commit(context, request.timeouts, (master) => master.deletePipeline(request)),

    async simulatePipeline({ id, pipeline, documents, verbose }, call) {
      await awaitFirstState(view);
      const definition = id === undefined ? pipeline?.definition : storedDefinition(id);
      if (definition === undefined) {
        const details = { property_name: 'pipeline' };
        throw new PleiadError(400, 'parse_exception', '[pipeline] required property is missing', { details });
      }
      if (documents.length === 0) throw illegalArgument('must specify at least one document in [docs]');
      const stateVersion = view.state.version;
      return ingest.simulate({ id: id ?? SIMULATED_ID, definition, documents, verbose, stateVersion }, call);
    },

    getGrokPatterns: (request, call) => ingest.getGrokPatterns(request, call),
  };
}
