import { parseExact } from '#shared/json/parse.js';
import { stringify } from '#shared/json/stringify.js';
import { readChangeTimeouts, readFreshness } from '../../dialect/leader-params.js';
import { decodeObject, required } from '../../http/body.js';
import type { Route } from '../../route.js';

const putPipeline: Route = {
  endpoints: ['PUT /_ingest/pipeline/:id'],
  prepare(restRequest) {
    const { params } = restRequest;
    const definition = stringify(decodeObject(required(restRequest.bytes()), parseExact) ?? {});
    const request = { id: params.path('id'), pipeline: { definition }, timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.pipelines.putPipeline(request, call) });
  },
};

const getPipelines: Route = {
  endpoints: ['GET /_ingest/pipeline', 'GET /_ingest/pipeline/:id'],
  prepare({ params }) {
    const request = { ids: params.list('id') ?? [], freshness: readFreshness(params) };
    const isSummary = params.boolean('summary');
    return async (backend, call) => {
      const { pipelines } = await backend.pipelines.getPipelines(request, call);
      const members = [...pipelines].map(
        ([id, { definition }]) => `${JSON.stringify(id)}:${isSummary ? '{}' : definition}`,
      );
      return { status: members.length > 0 ? 200 : 404, encoded: `{${members.join(',')}}` };
    };
  },
};

const deletePipeline: Route = {
  endpoints: ['DELETE /_ingest/pipeline/:id'],
  prepare({ params }) {
    const request = { id: params.path('id'), timeouts: readChangeTimeouts(params) };
    return async (backend, call) => ({ json: await backend.pipelines.deletePipeline(request, call) });
  },
};

const getGrokPatterns: Route = {
  endpoints: ['GET /_ingest/processor/grok'],
  prepare({ params }) {
    const isSorted = params.boolean('s');
    return async (backend, call) => {
      const patterns = [...(await backend.pipelines.getGrokPatterns({}, call)).patterns];
      if (isSorted) patterns.sort(([a], [b]) => (a < b ? -1 : 1));
      return { json: { patterns: Object.fromEntries(patterns) } };
    };
  },
};

export const pipelineRoutes: readonly Route[] = [putPipeline, getPipelines, deletePipeline, getGrokPatterns];
