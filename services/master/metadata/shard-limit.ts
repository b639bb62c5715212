import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { clusterSettings, indexSettings, nodesWithRole } from '#shared/cluster/state.js';
import { PleiadError } from '#shared/errors/error.js';
import { limitSettings } from '#shared/settings/cluster-settings.js';
import { replicaSettings } from '#shared/settings/index-settings.js';

/** Throws if `added` more copies would exceed `cluster.max_shards_per_node`. */
export function checkShardLimit(state: ClusterState, added: number): void {
  if (added <= 0) return;
  // Indices can be made before the first data node joins, though not without bound.
  const dataNodes = Math.max(1, nodesWithRole(state, 'data').length);
  const limit = dataNodes * clusterSettings(state).get(limitSettings.shardsPerDataNodeMax);
  const open = countCopies(state.indices.values());
  if (open + added <= limit) return;
  const problem = `this action would add [${added}] total shards, but this cluster currently has [${open}]/[${limit}] maximum shards open`;
  throw new PleiadError(400, 'validation_exception', `Validation Failed: 1: ${problem};`);
}

export function countCopies(indices: Iterable<IndexState>): number {
  let copies = 0;
  for (const index of indices) copies += index.shards.length * (indexSettings(index).get(replicaSettings.replicas) + 1);
  return copies;
}
