import type { ClusterState, IndexState, ShardCopy, ShardGroup } from '#proto/internal/state.js';
import { configuredCopies, isActive, isAssigned } from '#shared/cluster/shards.js';
import { clusterSettings, indexSettings, nodesWithRole, withIndices, withSettings } from '#shared/cluster/state.js';
import { replicaSettings } from '#shared/settings/index-settings.js';
import { unassignedReplica } from './copies.js';
import { filterRefusing } from './deciders/filter.js';
import { removeReplica } from './transitions.js';

/** Gives each shard the replicas that `number_of_replicas` asks for, once `auto_expand_replicas` has set that. */
export function adjustReplicas(state: ClusterState, nowMs: number): ClusterState {
  const indices = [...state.indices.values()].map((index) => resizeIndex(autoExpand(index, state), nowMs));
  return withIndices(state, indices);
}

function autoExpand(index: IndexState, state: ClusterState): IndexState {
  const settings = indexSettings(index);
  const range = settings.get(replicaSettings.autoExpand);
  if (range === undefined) return index;
  const filters = [settings, clusterSettings(state)] as const;
  const homes = nodesWithRole(state, 'data').filter((node) => filterRefusing(node, ...filters) === undefined);
  const replicas = Math.max(range.min, Math.min(range.max, homes.length - 1));
  if (replicas === settings.get(replicaSettings.replicas)) return index;
  return withSettings(index, new Map([[replicaSettings.replicas.key, String(replicas)]]));
}

function resizeIndex(index: IndexState, nowMs: number): IndexState {
  const copies = indexSettings(index).get(replicaSettings.replicas) + 1;
  if (configuredCopies(index.shards[0]).length === copies) return index;
  return { ...index, shards: index.shards.map((group) => resizeGroup(group, copies, nowMs)) };
}

function resizeGroup(group: ShardGroup, wanted: number, atMs: number): ShardGroup {
  const copies = configuredCopies(group);
  if (copies.length > wanted) {
    const leastUsefulFirst = copies.slice(1).sort((a, b) => usefulness(a) - usefulness(b));
    return leastUsefulFirst.slice(0, copies.length - wanted).reduce(removeReplica, group);
  }
  const added = Array.from({ length: wanted - copies.length }, () =>
    unassignedReplica({ reason: 'REPLICA_ADDED', atMs }),
  );
  return { ...group, copies: group.copies.toSpliced(copies.length, 0, ...added) };
}

function usefulness(copy: ShardCopy): number {
  return Number(isAssigned(copy)) + Number(isActive(copy));
}
