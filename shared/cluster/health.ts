import { CopyState, type IndexState, type ShardGroup } from '#proto/internal/state.js';
import { configuredCopies, isActive, isAssigned, primaryOf } from './shards.js';

export type HealthStatus = 'green' | 'yellow' | 'red';

/** Counts of copies. One that is relocating is active too, and its target is not counted. */
export interface Health {
  status: HealthStatus;
  activePrimaryShards: number;
  activeShards: number;
  relocatingShards: number;
  initializingShards: number;
  unassignedShards: number;
  unassignedPrimaryShards: number;
  delayedUnassignedShards: number;
}

const SEVERITY = { green: 0, yellow: 1, red: 2 };

export function isAtLeast(status: HealthStatus, wanted: HealthStatus): boolean {
  return SEVERITY[status] <= SEVERITY[wanted];
}

export function shardHealth(group: ShardGroup): Health {
  return healthOf([group]);
}

export function indexHealth(index: IndexState): Health {
  return healthOf(index.shards);
}

export function clusterHealth(indices: Iterable<IndexState>): Health {
  return healthOf([...indices].flatMap((index) => index.shards));
}

/** Whether the primary and enough replicas are active for `wait_for_active_shards`. */
export function hasActiveCopies(group: ShardGroup, wanted: number | 'all'): boolean {
  const copies = configuredCopies(group);
  return copies.filter(isActive).length >= (wanted === 'all' ? copies.length : wanted);
}

function healthOf(groups: readonly ShardGroup[]): Health {
  const health: Health = {
    status: 'green',
    activePrimaryShards: 0,
    activeShards: 0,
    relocatingShards: 0,
    initializingShards: 0,
    unassignedShards: 0,
    unassignedPrimaryShards: 0,
    delayedUnassignedShards: 0,
  };
  for (const group of groups) {
    const status = statusOf(group);
    if (!isAtLeast(status, health.status)) health.status = status;
    if (isActive(primaryOf(group))) health.activePrimaryShards++;
    if (!isAssigned(primaryOf(group))) health.unassignedPrimaryShards++;
    for (const copy of configuredCopies(group)) {
      if (isActive(copy)) health.activeShards++;
      if (copy.state === CopyState.RELOCATING) health.relocatingShards++;
      if (copy.state === CopyState.INITIALIZING) health.initializingShards++;
      if (!isAssigned(copy)) health.unassignedShards++;
      if (!isAssigned(copy) && copy.unassigned?.delayed === true) health.delayedUnassignedShards++;
    }
  }
  return health;
}

function statusOf(group: ShardGroup): HealthStatus {
  const primary = primaryOf(group);
  if (isActive(primary)) return hasActiveCopies(group, 'all') ? 'green' : 'yellow';
  // A new shard that is on its way has no data to miss, so creating an index does not turn the cluster red.
  const stuck = primary.unassigned?.allocationStatus === 'deciders_no' || (primary.unassigned?.failedAttempts ?? 0) > 0;
  return group.inSync.length === 0 && !stuck ? 'yellow' : 'red';
}
