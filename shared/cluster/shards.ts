import {
  type ClusterState,
  CopyState,
  type IndexState,
  type ShardCopy,
  type ShardGroup,
  type ShardId,
} from '#proto/internal/state.js';

/** Every group has one, though it may be unassigned. */
export function primaryOf(group: ShardGroup): ShardCopy {
  return group.copies[0];
}

/** Whether the copy serves requests. */
export function isActive(copy: ShardCopy): boolean {
  return copy.state === CopyState.STARTED || copy.state === CopyState.RELOCATING;
}

export function isAssigned(copy: ShardCopy): boolean {
  return copy.state !== CopyState.UNASSIGNED;
}

export function isRelocationTarget(copy: ShardCopy): boolean {
  return copy.state === CopyState.INITIALIZING && copy.relocatingNodeId !== '';
}

/** The primary and the replicas, as users count them: a copy that is moving counts once. */
export function configuredCopies(group: ShardGroup): ShardCopy[] {
  return group.copies.filter((copy) => !isRelocationTarget(copy));
}

export function shardIdOf(index: IndexState, shard: number): ShardId {
  return { index: index.name, indexUuid: index.uuid, shard };
}

/** Undefined if the index is gone, even if another has taken its name. */
export function groupOf(state: ClusterState, shardId: ShardId): ShardGroup | undefined {
  const index = state.indices.get(shardId.index);
  return index?.uuid === shardId.indexUuid ? index.shards[shardId.shard] : undefined;
}
