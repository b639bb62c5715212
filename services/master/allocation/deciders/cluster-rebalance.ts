import { allocationSettings } from '#shared/settings/allocation-settings.js';
import { type Decider, no, yes } from '../decider.js';

/** Copies that have yet to start will change the balance, so a move made before then may be wasted. */
export const clusterRebalance: Decider = {
  name: 'cluster_rebalance',
  canRebalanceCluster({ settings, inactivePrimaries, inactiveCopies }) {
    const { allowRebalance } = allocationSettings;
    const mode = settings.get(allowRebalance);
    const awaited = { always: 0, indices_primaries_active: inactivePrimaries, indices_all_active: inactiveCopies }[
      mode
    ];
    if (awaited === 0) return yes(() => `[${allowRebalance.key}=${mode}] is satisfied`);
    return no(() => `the cluster has [${awaited}] inactive shards that [${allowRebalance.key}=${mode}] waits for`);
  },
};
