import type { ClusterState, IndexState, ShardId } from '#proto/internal/state.js';
import { isActive, shardIdOf } from './shards.js';

/** The index that `target` is shrunk, split or cloned from. Undefined if that is gone. */
export function resizeSourceOf(state: ClusterState, target: IndexState): IndexState | undefined {
  const origin = target.origin?.resize;
  const source = origin && state.indices.get(origin.index);
  return source?.uuid === origin?.indexUuid ? source : undefined;
}

/** The shards of `source` that have the documents of one shard of `target`. Both cut one hash space into ranges. */
export function sourceShardsOf(source: IndexState, target: IndexState, shard: number): ShardId[] {
  const first = Math.floor((shard * source.shards.length) / target.shards.length);
  const count = Math.ceil(source.shards.length / target.shards.length);
  return Array.from({ length: count }, (_, i) => shardIdOf(source, first + i));
}

export function holdsAll(nodeId: string, source: IndexState, shards: readonly ShardId[]): boolean {
  return shards.every(({ shard }) =>
    source.shards[shard].copies.some((copy) => copy.nodeId === nodeId && isActive(copy)),
  );
}
