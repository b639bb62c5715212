import { type Decider, no, yes } from '../decider.js';

const NOT_HERE = yes(() => 'this node does not hold a copy of this shard');

/** Two copies on one node would be lost together. */
export const sameShard: Decider = {
  name: 'same_shard',
  canAllocate({ index, shard }, node, allocation) {
    if (!allocation.copiesOf(index, shard).some((copy) => copy.nodeId === node.id)) return NOT_HERE;
    return no(() => `a copy of this shard is already allocated to this node [${node.name}]`);
  },
};
