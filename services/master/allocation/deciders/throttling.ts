import { isActive, isAssigned, primaryOf } from '#shared/cluster/shards.js';
import { allocationSettings } from '#shared/settings/allocation-settings.js';
import type { Setting, Settings } from '#shared/settings/setting.js';
import type { Allocation } from '../allocation.js';
import { type Decider, type Subject, throttle, type Verdict, yes } from '../decider.js';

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

/** Whether an unassigned copy would be throttled on every node. Far cheaper than asking about each. */
export function isThrottledEverywhere({ index, shard, copy }: Subject, allocation: Allocation): boolean {
  const { settings, loads } = allocation;
  if (copy.primary) {
    const limit = settings.get(primaryRecoveriesMax);
    return loads.length > 0 && loads.every((load) => load.primaryRecoveries >= limit);
  }
  const primary = primaryOf(allocation.groupOf(index, shard));
  if (!isActive(primary)) return false;
  const { outgoingRecoveries } = allocation.loadOf(primary.nodeId);
  if (outgoingRecoveries >= settings.get(orGeneral(outgoingRecoveriesMax, settings))) return true;
  const limit = settings.get(orGeneral(incomingRecoveriesMax, settings));
  return loads.every((load) => load.incomingRecoveries >= limit);
}

function atLimit(kind: string, running: number, setting: Setting<number>, settings: Settings): Verdict | undefined {
  const limit = settings.get(setting);
  if (running < limit) return undefined;
  return throttle(() => `reached the limit of ${kind} recoveries [${running}], with [${setting.key}=${limit}]`);
}

function orGeneral(specific: Setting<number>, settings: Settings): Setting<number> {
  return settings.values.has(specific.key) ? specific : recoveriesMax;
}
