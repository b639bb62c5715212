import { type ClusterState, CopyState, type IndexState, ShardCopy } from '#proto/internal/state.js';
import type { RerouteExplanation, RerouteRequest, ShardPlacement } from '#proto/v1/cluster.js';
import { ObjectReader } from '#shared/json/object-reader.js';
import { freshState, readChangeTimeouts } from '../../dialect/leader-params.js';
import { chooseMetrics } from '../../dialect/metrics.js';
import { readSettingsFormat } from '../../dialect/settings-format.js';
import { renderClusterState, STATE_METRICS } from '../../reports/cluster-state.js';
import { groupBy } from '../../reports/shard-groups.js';
import type { RestRequest, Route } from '../../route.js';
import { parseCommand, renderCommand } from './reroute-commands.js';

const DEFAULT_METRICS = STATE_METRICS.filter((metric) => metric !== 'metadata');

export const reroute: Route = {
  endpoints: ['POST /_cluster/reroute'],
  prepare(restRequest) {
    const request = readRerouteRequest(restRequest);
    const asked = restRequest.params.list('metric') ?? DEFAULT_METRICS;
    const metrics = asked.join() === 'none' ? undefined : chooseMetrics(asked, STATE_METRICS, restRequest.path);
    const formatSettings = readSettingsFormat(restRequest.params);

    return async (backend, call) => {
      const { acknowledged, explanations, placements } = await backend.cluster.reroute(request, call);
      const state = await freshState(
        backend,
        { local: false, masterTimeoutMs: request.timeouts?.masterTimeoutMs },
        call,
      );
      const indices = request.dryRun ? indicesAsPlaced(state, placements) : [...state.indices.values()];
      const subject = { state, indices, leaderId: backend.view.leader?.id, formatSettings };
      return {
        json: {
          acknowledged,
          state: metrics && renderClusterState(subject, metrics),
          explanations: request.explain ? explanations.map(renderExplanation) : undefined,
        },
      };
    };
  },
};

function readRerouteRequest(restRequest: RestRequest): RerouteRequest {
  const { params } = restRequest;
  const body = new ObjectReader('cluster_reroute', restRequest.json() ?? {});
  const commands = body.list('commands').map(parseCommand);
  const dryRun = [params.boolean('dry_run'), body.boolean('dry_run')].includes(true);
  body.finish();
  return {
    commands,
    dryRun,
    explain: params.boolean('explain') ?? false,
    retryFailed: params.boolean('retry_failed') ?? false,
    timeouts: readChangeTimeouts(params),
  };
}

/** The indices as a dry run would leave them. */
function indicesAsPlaced(state: ClusterState, placements: ShardPlacement[]): IndexState[] {
  const placed = groupBy(placements, ({ index, shard }) => `${index}/${shard}`);
  return [...state.indices.values()].map((index) => ({
    ...index,
    shards: index.shards.map((group, shard) => ({
      ...group,
      copies: placed.get(`${index.name}/${shard}`)?.map(toCopy) ?? group.copies,
    })),
  }));
}

function toCopy(placement: ShardPlacement): ShardCopy {
  return ShardCopy.create({ ...placement, state: CopyState[placement.state as keyof typeof CopyState] });
}

function renderExplanation({ command, decisions }: RerouteExplanation): object {
  return { ...(command && renderCommand(command)), decisions };
}
