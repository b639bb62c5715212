import type { DiskUsageResponse } from '#proto/internal/data.js';
import { isAssigned } from '#shared/cluster/shards.js';
import type { JsonObject } from '#shared/json/json.js';
import type { Allocation } from '../allocation.js';
import { shardKey } from '../facts.js';

/** The `cluster_info` of an explanation: the figures that the disk decider went by. */
export function describeDisks(allocation: Allocation): JsonObject {
  const { byNode } = allocation.facts.disks;
  const nodes: JsonObject = {};
  for (const { node } of allocation.loads) {
    const usage = byNode.get(node.id);
    if (usage === undefined) continue;
    // A node has one data path, which is both its fullest and its emptiest.
    const disk = describeDisk(usage);
    nodes[node.id] = { node_name: node.name, least_available: disk, most_available: disk };
  }
  const sizes: JsonObject = {};
  for (const { index, shard, copy } of allocation.subjects(isAssigned)) {
    const bytes = byNode.get(copy.nodeId)?.shardBytes.get(shardKey(index.uuid, shard));
    if (bytes !== undefined) sizes[`[${index.name}][${shard}][${copy.primary ? 'p' : 'r'}]_bytes`] = bytes;
  }
  return { nodes, shard_sizes: sizes };
}

function describeDisk({ path, totalBytes, availableBytes }: DiskUsageResponse): JsonObject {
  const percentOf = (bytes: number): number => (totalBytes === 0 ? 0 : Math.round((1000 * bytes) / totalBytes) / 10);
  return {
    path,
    total_bytes: totalBytes,
    used_bytes: totalBytes - availableBytes,
    free_bytes: availableBytes,
    free_disk_percent: percentOf(availableBytes),
    used_disk_percent: percentOf(totalBytes - availableBytes),
  };
}
