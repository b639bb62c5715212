import { CopyState } from '#proto/internal/state.js';
import { canAllocate, decisionsOn } from '../decisions.js';
import { relocate } from '../transitions.js';
import { type Command, resolveDataNode } from './command.js';

export const move: Command = {
  name: 'move_allocation',
  propose({ request, index, shard, group, node }, allocation) {
    const target = resolveDataNode(allocation.state, request.toNode);
    const copy = group.copies.find(({ nodeId }) => nodeId === node.id);
    if (copy === undefined) return `can't move [${index.name}][${shard}], failed to find it on node [${node.name}]`;
    if (copy.state !== CopyState.STARTED) {
      return `can't move [${index.name}][${shard}], shard is not started (state = ${CopyState[copy.state]})`;
    }
    return {
      decisions: decisionsOn(canAllocate({ index, shard, copy }, target, allocation)),
      apply: () => relocate(group, copy, target.id, allocation.facts.newAllocationId()),
    };
  },
};
