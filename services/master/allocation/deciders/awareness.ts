import type { Node } from '#proto/internal/state.js';
import { isRelocationTarget } from '#shared/cluster/shards.js';
import { allocationSettings } from '#shared/settings/allocation-settings.js';
import { type Allocation, isStaying } from '../allocation.js';
import { type Decider, no, type Subject, type Verdict, yes } from '../decider.js';

const { awarenessAttributes, forcedAwareness } = allocationSettings;
const DISABLED = yes(() => `allocation awareness is not enabled: [${awarenessAttributes.key}] is not set`);
const SPREAD = yes(() => 'node meets all awareness attribute requirements');

interface ZoneCount {
  readonly attribute: string;
  readonly zones: number;
}

const zoneCounts = new WeakMap<Allocation, ZoneCount[]>();

/** Spreads a shard's copies evenly over zones: the values of a node attribute, such as racks. */
export const awareness: Decider = { name: 'awareness', canAllocate: check, canRemain: check };

function check({ index, shard, copy }: Subject, node: Node, allocation: Allocation): Verdict {
  const attributes = zoneCountsOf(allocation);
  if (attributes.length === 0) return DISABLED;
  for (const { attribute, zones } of attributes) {
    const zone = node.attributes.get(attribute);
    if (zone === undefined) return no(() => `node does not contain the awareness attribute [${attribute}]`);
    let copies = 0;
    let inZone = 1;
    for (const other of allocation.copiesOf(index, shard)) {
      if (!isRelocationTarget(other)) copies++;
      if (other === copy || !isStaying(other)) continue;
      if (allocation.loadOf(other.nodeId).node.attributes.get(attribute) === zone) inZone++;
    }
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

/** A forced zone counts even while it has no node, so that its copies wait for it. */
function zoneCountsOf(allocation: Allocation): ZoneCount[] {
  let counts = zoneCounts.get(allocation);
  if (counts === undefined) {
    const { settings, loads } = allocation;
    counts = settings.get(awarenessAttributes).map((attribute) => {
      const present = loads.flatMap(({ node }) => node.attributes.get(attribute) ?? []);
      const forced = forcedAwareness.parse(settings.values.get(`${forcedAwareness.key}${attribute}.values`) ?? []);
      return { attribute, zones: new Set([...present, ...forced]).size };
    });
    zoneCounts.set(allocation, counts);
  }
  return counts;
}
