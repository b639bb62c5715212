import type { DiskUsageResponse } from '#proto/internal/data.js';
import { type Node, RecoverySource } from '#proto/internal/state.js';
import { diskSettings, requiredFreeBytes } from '#shared/settings/disk-settings.js';
import type { Settings } from '#shared/settings/setting.js';
import type { Allocation } from '../allocation.js';
import { type Decider, no, type Verdict, yes } from '../decider.js';
import { shardKey } from '../facts.js';

const DISABLED = yes(() => 'the disk threshold decider is disabled');
const ONLY_NODE = yes(() => 'there is only a single data node present');
const UNKNOWN = yes(() => 'the disk usage of this node is not known yet');
const ENOUGH = yes(() => 'there is enough disk space on this node');

/** Above the low watermark a node takes only empty primaries. Above the high one it takes nothing, and sheds copies. */
export const diskThreshold: Decider = {
  name: 'disk_threshold',

  canAllocate({ index, shard, copy }, node, allocation) {
    const usage = usageOrVerdict(node, allocation);
    if ('kind' in usage) return usage;
    const { settings, facts } = allocation;
    const freeBytes = usage.availableBytes - allocation.loadOf(node.id).arrivingBytes;
    if (copy.recoverySource === RecoverySource.EMPTY_STORE) {
      return above('high', 'the node is', freeBytes, usage, settings) ?? ENOUGH;
    }
    const key = shardKey(index.uuid, shard);
    const growthBytes = (facts.disks.shardBytes.get(key) ?? 0) - (usage.shardBytes.get(key) ?? 0);
    return (
      above('low', 'the node is', freeBytes, usage, settings) ??
      above('high', 'this shard would take the node', freeBytes - growthBytes, usage, settings) ??
      ENOUGH
    );
  },

  canRemain(_subject, node, allocation) {
    const usage = usageOrVerdict(node, allocation);
    if ('kind' in usage) return usage;
    const { arrivingBytes, stayingBytes } = allocation.loadOf(node.id);
    const leavingBytes = (allocation.facts.disks.heldBytes.get(node.id) ?? 0) - stayingBytes;
    const freeBytes = usage.availableBytes - arrivingBytes + leavingBytes;
    return above('high', 'the node is', freeBytes, usage, allocation.settings) ?? ENOUGH;
  },
};

function usageOrVerdict(node: Node, { settings, loads, facts }: Allocation): DiskUsageResponse | Verdict {
  if (!settings.get(diskSettings.enabled)) return DISABLED;
  if (loads.length === 1) return ONLY_NODE;
  return facts.disks.byNode.get(node.id) ?? UNKNOWN;
}

function above(
  watermark: 'low' | 'high',
  what: string,
  freeBytes: number,
  { totalBytes }: DiskUsageResponse,
  settings: Settings,
): Verdict | undefined {
  const requiredBytes = requiredFreeBytes(settings, watermark, totalBytes);
  if (freeBytes >= requiredBytes) return undefined;
  return no(() => {
    const { key, fallback } = diskSettings[watermark];
    return (
      `${what} above the ${watermark} watermark [${key}=${String(settings.values.get(key) ?? fallback)}]: ` +
      `counting shards on the move, [${freeBytes}] bytes are free where [${requiredBytes}] must be`
    );
  });
}
