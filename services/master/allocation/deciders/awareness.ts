import type { Node } from '#proto/internal/state.js';
import { configuredCopies } from '#shared/cluster/shards.js';
import { allocationSettings } from '#shared/settings/allocation-settings.js';
import { type Allocation, isStaying } from '../allocation.js';
import { type Decider, no, type Subject, type Verdict, yes } from '../decider.js';

const { awarenessAttributes, forcedAwareness } = allocationSettings;
const DISABLED = yes(() => `allocation awareness is not enabled: [${awarenessAttributes.key}] is not set`);
const SPREAD = yes(() => 'node meets all awareness attribute requirements');

const zoneCounts = new WeakMap<Allocation, Map<string, number>>();

/** Spreads a shard's copies evenly over zones: the values of a node attribute, such as racks. */
export const awareness: Decider = { name: 'awareness', canAllocate: check, canRemain: check };

function check({ index, shard, copy }: Subject, node: Node, allocation: Allocation): Verdict {
  if (allocation.settings.get(awarenessAttributes).length === 0) return DISABLED;
  const group = allocation.groupOf(index, shard);
  const copies = configuredCopies(group).length;
  const otherNodes = group.copies
    .filter((other) => other !== copy && isStaying(other))
    .map((other) => allocation.loadOf(other.nodeId).node);

  for (const [attribute, zones] of zoneCountsOf(allocation)) {
    const zone = node.attributes.get(attribute);
    if (zone === undefined) return no(() => `node does not contain the awareness attribute [${attribute}]`);
    const inZone = otherNodes.filter((other) => other.attributes.get(attribute) === zone).length + 1;
    const share = Math.ceil(copies / zones);
    if (inZone <= share) continue;
    return no(
      () =>
        `there would be [${inZone}] copies of this shard on nodes with [${attribute}=${zone}], ` +
        `but [${copies}] copies over [${zones}] values of that attribute allow at most [${share}]`,
    );
  }
  return SPREAD;
}

/** By attribute. A forced zone counts even while it has no node, so that its copies wait for it. */
function zoneCountsOf(allocation: Allocation): Map<string, number> {
  let counts = zoneCounts.get(allocation);
  if (counts === undefined) {
    const { settings, loads } = allocation;
    counts = new Map();
    for (const attribute of settings.get(awarenessAttributes)) {
      const present = loads.flatMap(({ node }) => node.attributes.get(attribute) ?? []);
      const forced = forcedAwareness.parse(settings.values.get(`${forcedAwareness.key}${attribute}.values`) ?? []);
      counts.set(attribute, new Set([...present, ...forced]).size);
    }
    zoneCounts.set(allocation, counts);
  }
  return counts;
}
