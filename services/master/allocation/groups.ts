// Changes to the shard groups of a state. Each returns its argument if nothing changes.
import type { ClusterState, IndexState, ShardCopy, ShardGroup } from '#proto/internal/state.js';
import { withIndices } from '#shared/cluster/state.js';

export function mapGroups(
  state: ClusterState,
  change: (group: ShardGroup, index: IndexState) => ShardGroup,
): ClusterState {
  const indices = [...state.indices.values()].map((index) => {
    const shards = index.shards.map((group) => change(group, index));
    return isSame(shards, index.shards) ? index : { ...index, shards };
  });
  return withIndices(state, indices);
}

export function mapCopies(
  state: ClusterState,
  change: (copy: ShardCopy, index: IndexState) => ShardCopy,
): ClusterState {
  return mapGroups(state, (group, index) => {
    const copies = group.copies.map((copy) => change(copy, index));
    return isSame(copies, group.copies) ? group : { ...group, copies };
  });
}

function isSame<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.every((item, i) => item === b[i]);
}
