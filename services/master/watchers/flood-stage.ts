import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { isAssigned } from '#shared/cluster/shards.js';
import { clusterSettings, indexSettings, withIndices, withSettings } from '#shared/cluster/state.js';
import { requiredFreeBytes, type WatermarkName } from '#shared/settings/disk-settings.js';
import { blockSettings } from '#shared/settings/index-settings.js';
import type { Disks } from '../allocation/facts.js';

const BLOCK = blockSettings.readOnlyAllowDelete;

/** The ids of the nodes that are known to be above a watermark. */
export function nodesAbove(watermark: WatermarkName, state: ClusterState, disks: Disks): string[] {
  const settings = clusterSettings(state);
  return [...disks.byNode]
    .filter(([, usage]) => usage.availableBytes < requiredFreeBytes(settings, watermark, usage.totalBytes))
    .map(([nodeId]) => nodeId);
}

/**
 * Blocks writes to each index with a copy on a node above the flood stage, and lifts the block once all its nodes are
 * known to be below the high watermark. The gap between the two keeps the block from flickering.
 */
export function updateFloodBlocks(state: ClusterState, disks: Disks): ClusterState {
  const flooded = new Set(nodesAbove('floodStage', state, disks));
  const high = new Set(nodesAbove('high', state, disks));
  const indices = [...state.indices.values()].map((index) => {
    const nodeIds = index.shards.flatMap((group) => group.copies.filter(isAssigned).map(({ nodeId }) => nodeId));
    if (nodeIds.some((id) => flooded.has(id))) return withBlock(index, true);
    return nodeIds.every((id) => disks.byNode.has(id) && !high.has(id)) ? withBlock(index, false) : index;
  });
  return withIndices(state, indices);
}

export function liftFloodBlocks(state: ClusterState): ClusterState {
  const indices = [...state.indices.values()].map((index) => withBlock(index, false));
  return withIndices(state, indices);
}

function withBlock(index: IndexState, blocked: boolean): IndexState {
  if (indexSettings(index).get(BLOCK) === blocked) return index;
  return withSettings(index, new Map([[BLOCK.key, blocked ? 'true' : null]]));
}
