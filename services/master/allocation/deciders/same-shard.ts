import { allocationSettings } from '#shared/settings/allocation-settings.js';
import { isStaying } from '../allocation.js';
import { type Decider, no, yes } from '../decider.js';

const NOT_HERE = yes(() => 'this node does not hold a copy of this shard');

/** Two copies on one node, or on one machine, would be lost together. */
export const sameShard: Decider = {
  name: 'same_shard',
  canAllocate({ index, shard, copy }, node, allocation) {
    const copies = allocation.copiesOf(index, shard);
    if (copies.some((other) => other.nodeId === node.id)) {
      return no(() => `a copy of this shard is already allocated to this node [${node.name}]`);
    }
    const { sameHost } = allocationSettings;
    if (!allocation.settings.get(sameHost)) return NOT_HERE;
    const others = copies.filter((other) => other !== copy && isStaying(other));
    if (!others.some((other) => allocation.loadOf(other.nodeId).node.host === node.host)) return NOT_HERE;
    return no(() => `a copy of this shard is already allocated to host [${node.host}], and [${sameHost.key}] is true`);
  },
};
