import { allocationSettings } from '#shared/settings/allocation-settings.js';
import { type Decider, throttle, yes } from '../decider.js';

/** Limits how much of the cluster's network goes to balance. */
export const concurrentRebalance: Decider = {
  name: 'concurrent_rebalance',
  canRebalanceCluster({ settings, relocations }) {
    const { rebalancesMax } = allocationSettings;
    const limit = settings.get(rebalancesMax);
    const why = (): string => `[${relocations}] shards are relocating, with [${rebalancesMax.key}=${limit}]`;
    return limit >= 0 && relocations >= limit ? throttle(why) : yes(why);
  },
};
