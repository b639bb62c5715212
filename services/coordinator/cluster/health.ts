import type { ClusterState, IndexState } from '#proto/internal/state.js';
import {
  type CopyCounts,
  type HealthRequest,
  type HealthResponse,
  HealthStatus,
  type IndexHealth,
  type PendingTask,
} from '#proto/v1/cluster.js';
import type { IndexSelector } from '#proto/v1/common.js';
import type { Freshness } from '#proto/v1/indices.js';
import { clusterHealth, type Health, indexHealth, shardHealth } from '#shared/cluster/health.js';
import { resolveIndices } from '#shared/cluster/names/index-names.js';
import { configuredCopies } from '#shared/cluster/shards.js';
import { nodesWithRole } from '#shared/cluster/state.js';
import { hasType } from '#shared/errors/error.js';
import type { Call } from '#shared/rpc/service.js';
import { sleep } from '#shared/runtime/runtime.js';
import { backOffMs } from '../back-off.js';
import type { CoordinatorContext } from '../context.js';
import { parseHealthConditions } from './health-conditions.js';
import { askLeader, freshState } from './leader.js';
import { waitLimitMs } from './wait-limit.js';

const STATUSES = { green: HealthStatus.GREEN, yellow: HealthStatus.YELLOW, red: HealthStatus.RED };

/** The wait is on this node's view and not at the leader, so it outlasts an election. */
export async function reportHealth(
  context: CoordinatorContext,
  request: HealthRequest,
  call: Call | undefined,
): Promise<HealthResponse> {
  const { runtime, view } = context;
  const conditionsHold = parseHealthConditions(request);
  const timeoutMs = waitLimitMs(request.timeoutMs);
  const deadlineMs = runtime.clock.elapsed() + timeoutMs;
  const { local = false, masterTimeoutMs = timeoutMs } = request.freshness ?? {};
  const freshness = { local, masterTimeoutMs };
  const isSatisfied = (state: ClusterState): boolean => {
    const indices = selectIndices(state, request.indices);
    return indices !== undefined && conditionsHold(countsOf(clusterHealth(indices)), state);
  };

  const eventsDone = !request.waitForEvents || (await awaitQueuedTasks(context, freshness, deadlineMs));
  await freshState(context, freshness);
  const remainingMs = Math.max(0, deadlineMs - runtime.clock.elapsed());
  await view.until((state) => call?.cancellation?.cancelled === true || isSatisfied(state), remainingMs);

  const { state } = view;
  const tasks = await pendingTasks(context, freshness);
  const indices = selectIndices(state, request.indices);
  const copies = countsOf(clusterHealth(indices ?? []));
  const listed = request.perIndex || request.perShard ? (indices ?? []) : [];
  return {
    clusterName: state.clusterName,
    timedOut: !eventsDone || !isSatisfied(state),
    nodes: state.nodes.size,
    dataNodes: nodesWithRole(state, 'data').length,
    copies: indices === undefined || state.version === 0 ? { ...copies, status: HealthStatus.RED } : copies,
    pendingTasks: tasks.length,
    longestTaskWaitMs: tasks.reduce((longest, task) => Math.max(longest, task.timeInQueueMs), 0),
    indices: listed.map((index) => describeIndex(index, request.perShard)),
  };
}

/** Undefined while a named index is missing: health waits for it to be created. */
function selectIndices(state: ClusterState, selector: IndexSelector | undefined): IndexState[] | undefined {
  try {
    return resolveIndices(state, selector, { expandWildcards: ['all'] });
  } catch (error) {
    if (hasType(error, 'index_not_found_exception')) return undefined;
    throw error;
  }
}

/** Only the leader has a queue, so that of any other node is empty. */
async function pendingTasks(
  context: CoordinatorContext,
  { local, masterTimeoutMs }: Freshness,
): Promise<PendingTask[]> {
  if (local && context.view.leader?.id !== context.view.localNode.id) return [];
  const { tasks } = await askLeader(context, masterTimeoutMs, (master) => master.pendingTasks({ masterTimeoutMs }));
  return tasks;
}

/** Whether the changes that are queued now were made in time. Later ones are not waited for. */
async function awaitQueuedTasks(
  context: CoordinatorContext,
  freshness: Freshness,
  deadlineMs: number,
): Promise<boolean> {
  const { clock } = context.runtime;
  let tasks = await pendingTasks(context, freshness);
  const awaited = new Set(tasks.map((task) => task.insertOrder));
  for (let attempt = 0; tasks.some((task) => awaited.has(task.insertOrder)); attempt++) {
    if (clock.elapsed() >= deadlineMs) return false;
    await sleep(clock, backOffMs(attempt));
    tasks = await pendingTasks(context, freshness);
  }
  return true;
}

function describeIndex(index: IndexState, perShard: boolean): IndexHealth {
  return {
    index: index.name,
    numberOfShards: index.shards.length,
    numberOfReplicas: configuredCopies(index.shards[0]).length - 1,
    copies: countsOf(indexHealth(index)),
    shards: perShard ? index.shards.map((group) => countsOf(shardHealth(group))) : [],
  };
}

function countsOf(health: Health): CopyCounts {
  return {
    status: STATUSES[health.status],
    activePrimaries: health.activePrimaryShards,
    active: health.activeShards,
    relocating: health.relocatingShards,
    initializing: health.initializingShards,
    unassigned: health.unassignedShards,
    unassignedPrimaries: health.unassignedPrimaryShards,
    delayedUnassigned: health.delayedUnassignedShards,
  };
}
