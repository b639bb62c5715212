import { CopyCounts, type HealthRequest, HealthStatus, type IndexHealth } from '#proto/v1/cluster.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { readFreshness } from '../../dialect/leader-params.js';
import { activePercentOf, colourOf, COLOURS, STATUS_BY_COLOUR } from '../../reports/health.js';
import { formatDuration, formatPercent } from '../../reports/quantities.js';
import type { Params, Route } from '../../route.js';

/** Whichever is named, every change that is queued is waited for. */
const PRIORITIES = ['immediate', 'urgent', 'high', 'normal', 'low', 'languid'];
const NO_COPIES = CopyCounts.create();

export const clusterHealth: Route = {
  endpoints: ['GET /_cluster/health', 'GET /_cluster/health/:index'],
  prepare({ params }) {
    const request = readHealthRequest(params);
    const forHumans = params.boolean('human');

    return async (backend, call) => {
      const { copies = NO_COPIES, ...health } = await backend.cluster.health(request, call);
      const indices = health.indices.map((index) => [index.index, renderIndex(index)]);
      const json = {
        cluster_name: health.clusterName,
        status: colourOf(copies.status),
        timed_out: health.timedOut,
        number_of_nodes: health.nodes,
        number_of_data_nodes: health.dataNodes,
        active_primary_shards: copies.activePrimaries,
        ...renderCounts(copies),
        delayed_unassigned_shards: copies.delayedUnassigned,
        number_of_pending_tasks: health.pendingTasks,
        task_max_waiting_in_queue: forHumans ? formatDuration(health.longestTaskWaitMs) : undefined,
        task_max_waiting_in_queue_millis: health.longestTaskWaitMs,
        active_shards_percent: forHumans ? formatPercent(activePercentOf(copies)) : undefined,
        active_shards_percent_as_number: activePercentOf(copies),
        indices: request.perIndex ? Object.fromEntries(indices) : undefined,
      };
      return { status: health.timedOut ? 408 : 200, json };
    };
  },
};

function readHealthRequest(params: Params): HealthRequest {
  const level = params.choice('level', ['cluster', 'indices', 'shards']) ?? 'cluster';
  const colour = params.choice('wait_for_status', COLOURS);
  return {
    indices: readIndexSelector(params),
    freshness: readFreshness(params),
    timeoutMs: params.durationMs('timeout'),
    waitForStatus: colour === undefined ? HealthStatus.UNSPECIFIED : STATUS_BY_COLOUR[colour],
    waitForActiveShards: params.string('wait_for_active_shards'),
    waitForNodes: params.string('wait_for_nodes'),
    waitForNoRelocatingShards: params.boolean('wait_for_no_relocating_shards') ?? false,
    waitForNoInitializingShards: params.boolean('wait_for_no_initializing_shards') ?? false,
    waitForEvents: params.choice('wait_for_events', PRIORITIES) !== undefined,
    perIndex: level !== 'cluster',
    perShard: level === 'shards',
  };
}

function renderIndex({ numberOfShards, numberOfReplicas, copies = NO_COPIES, shards }: IndexHealth): object {
  return {
    status: colourOf(copies.status),
    number_of_shards: numberOfShards,
    number_of_replicas: numberOfReplicas,
    active_primary_shards: copies.activePrimaries,
    ...renderCounts(copies),
    shards: shards.length > 0 ? Object.fromEntries(shards.map(renderShard).entries()) : undefined,
  };
}

function renderShard(copies: CopyCounts): object {
  return { status: colourOf(copies.status), primary_active: copies.activePrimaries > 0, ...renderCounts(copies) };
}

function renderCounts(copies: CopyCounts): object {
  return {
    active_shards: copies.active,
    relocating_shards: copies.relocating,
    initializing_shards: copies.initializing,
    unassigned_shards: copies.unassigned,
    unassigned_primary_shards: copies.unassignedPrimaries,
  };
}
