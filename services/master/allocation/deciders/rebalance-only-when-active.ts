import { isActive } from '#shared/cluster/shards.js';
import { type Decider, no, yes } from '../decider.js';

const SETTLED = yes(() => 'all copies of this shard are active');
const UNSETTLED = no(() => 'rebalancing is not allowed until all copies of this shard are active');

/** A shard's recoveries matter more than its balance, and moving its primary would restart them. */
export const rebalanceOnlyWhenActive: Decider = {
  name: 'rebalance_only_when_active',
  canRebalance({ index, shard }, allocation) {
    return allocation.copiesOf(index, shard).every(isActive) ? SETTLED : UNSETTLED;
  },
};
