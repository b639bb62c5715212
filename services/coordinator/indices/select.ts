import type { ClusterState, IndexState, ShardCopy, ShardId } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import { type BlockLevel, checkBlocks } from '#shared/cluster/blocks.js';
import { resolveIndices, type SelectorDefaults } from '#shared/cluster/names/index-names.js';
import { shardIdOf } from '#shared/cluster/shards.js';

export interface SelectedCopy {
  readonly shard: ShardId;
  readonly copy: ShardCopy;
}

/** Throws if a block forbids requests of this level on one of them. */
export function selectIndices(
  state: ClusterState,
  selector: IndexSelector | undefined,
  level: BlockLevel,
  defaults?: SelectorDefaults,
): IndexState[] {
  const indices = resolveIndices(state, selector, defaults);
  for (const index of indices) checkBlocks(state, index, level);
  return indices;
}

/** Unassigned copies and the targets of relocations are among them. */
export function copiesOf(indices: readonly IndexState[]): SelectedCopy[] {
  return indices.flatMap((index) =>
    index.shards.flatMap((group, number) => group.copies.map((copy) => ({ shard: shardIdOf(index, number), copy }))),
  );
}
