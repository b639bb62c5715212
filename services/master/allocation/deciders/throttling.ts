import { isActive, isAssigned, primaryOf } from '#shared/cluster/shards.js';
import { allocationSettings } from '#shared/settings/allocation-settings.js';
import type { Setting, Settings } from '#shared/settings/setting.js';
import { type Decider, throttle, type Verdict, yes } from '../decider.js';

const { primaryRecoveriesMax, recoveriesMax, incomingRecoveriesMax, outgoingRecoveriesMax } = allocationSettings;
const BELOW = yes(() => 'below the limits on concurrent recoveries');

/** Limits the recoveries that one node takes part in at once. */
export const throttling: Decider = {
  name: 'throttling',
  canAllocate({ index, shard, copy }, node, allocation) {
    const { settings } = allocation;
    const target = allocation.loadOf(node.id);
    if (copy.primary && !isAssigned(copy)) {
      return atLimit('initial primary', target.primaryRecoveries, primaryRecoveriesMax, settings) ?? BELOW;
    }
    const primary = primaryOf(allocation.groupOf(index, shard));
    const outgoing = isActive(primary) ? allocation.loadOf(primary.nodeId).outgoingRecoveries : 0;
    return (
      atLimit('incoming shard', target.incomingRecoveries, orGeneral(incomingRecoveriesMax, settings), settings) ??
      atLimit("the primary node's outgoing", outgoing, orGeneral(outgoingRecoveriesMax, settings), settings) ??
      BELOW
    );
  },
};

function atLimit(kind: string, running: number, setting: Setting<number>, settings: Settings): Verdict | undefined {
  const limit = settings.get(setting);
  if (running < limit) return undefined;
  return throttle(() => `reached the limit of ${kind} recoveries [${running}], with [${setting.key}=${limit}]`);
}

function orGeneral(specific: Setting<number>, settings: Settings): Setting<number> {
  return settings.values.has(specific.key) ? specific : recoveriesMax;
}
