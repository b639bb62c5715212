import { failCopy } from '../transitions.js';
import type { Command } from './command.js';

/** Takes a copy off its node, to be allocated anew. On the target of a relocation, it ends the move. */
export const cancel: Command = {
  name: 'cancel_allocation',
  propose({ request, index, shard, group, node }, { facts }) {
    const copy = group.copies.find(({ nodeId }) => nodeId === node.id);
    if (copy === undefined) return `can't cancel [${index.name}][${shard}], failed to find it on node [${node.name}]`;
    if (copy.primary && !request.allowPrimary) {
      return `can't cancel [${index.name}][${shard}] on node [${node.name}], shard is primary and [allow_primary] is false`;
    }
    return { apply: () => failCopy(group, copy.allocationId, { reason: 'REROUTE_CANCELLED', atMs: facts.nowMs }) };
  },
};
