// The two ways to bring back a shard whose in-sync copies are gone for good. Neither asks the deciders.
import { RecoverySource } from '#proto/internal/state.js';
import { isAssigned, primaryOf } from '#shared/cluster/shards.js';
import { forcePrimary } from '../transitions.js';
import type { Command, Order } from './command.js';

export const allocateStalePrimary: Command = {
  name: 'allocate_stale_primary',
  propose(order, { facts }) {
    const objection = objectionTo(order, 'a stale');
    if (objection !== undefined) return objection;
    const { index, shard, group, node } = order;
    const store = facts.stores.find(index, shard, node);
    if (store === 'unknown') return `node [${node.name}] has not listed its stores yet`;
    if (store === 'none') return `No data for shard [${shard}] of index [${index.name}] found on node [${node.name}]`;
    if (store.damage !== undefined) return `the copy on node [${node.name}] is damaged: ${store.damage.reason}`;
    return { apply: () => forcePrimary(group, node.id, store.allocationId, RecoverySource.EXISTING_STORE) };
  },
};

export const allocateEmptyPrimary: Command = {
  name: 'allocate_empty_primary',
  propose(order, { facts }) {
    const { group, node } = order;
    return (
      objectionTo(order, 'an empty') ?? {
        apply: () => forcePrimary(group, node.id, facts.newAllocationId(), RecoverySource.EMPTY_STORE),
      }
    );
  },
};

function objectionTo({ request, index, shard, group }: Order, kind: string): string | undefined {
  if (isAssigned(primaryOf(group))) return `primary [${index.name}][${shard}] is already assigned`;
  if (request.acceptDataLoss || group.inSync.length === 0) return undefined;
  return (
    `allocating ${kind} primary for [${index.name}][${shard}] can result in data loss. ` +
    'Please confirm by setting the accept_data_loss parameter to true'
  );
}
