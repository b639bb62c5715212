import { isAssigned, primaryOf } from '#shared/cluster/shards.js';
import { canAllocate, decisionsOn } from '../decisions.js';
import { assignReplica } from '../transitions.js';
import type { Command } from './command.js';

export const allocateReplica: Command = {
  name: 'allocate_replica',
  propose({ index, shard, group, node }, allocation) {
    if (!isAssigned(primaryOf(group))) {
      return `trying to allocate a replica shard [${index.name}][${shard}], while corresponding primary shard is still unassigned`;
    }
    const copy = group.copies.find((each) => !isAssigned(each));
    if (copy === undefined) {
      return `all copies of [${index.name}][${shard}] are already assigned. Use the move allocation command instead`;
    }
    return {
      decisions: decisionsOn(canAllocate({ index, shard, copy }, node, allocation)),
      apply: () => assignReplica(group, copy, node.id, allocation.facts.newAllocationId()),
    };
  },
};
