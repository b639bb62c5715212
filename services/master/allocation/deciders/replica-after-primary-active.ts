import { isActive, primaryOf } from '#shared/cluster/shards.js';
import { type Decider, no, yes } from '../decider.js';

const IS_PRIMARY = yes(() => 'shard is primary and can be allocated');
const ACTIVE = yes(() => 'primary shard for this replica is already active');
const INACTIVE = no(() => 'primary shard for this replica is not yet active');

/** A replica recovers from its primary. */
export const replicaAfterPrimaryActive: Decider = {
  name: 'replica_after_primary_active',
  canAllocate({ index, shard, copy }, _node, allocation) {
    if (copy.primary) return IS_PRIMARY;
    return isActive(primaryOf(allocation.groupOf(index, shard))) ? ACTIVE : INACTIVE;
  },
};
