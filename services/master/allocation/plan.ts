// Where an unassigned copy should go, or why it has to wait.
import { RecoverySource } from '#proto/internal/state.js';
import { isActive, primaryOf } from '#shared/cluster/shards.js';
import type { Allocation, NodeLoad } from './allocation.js';
import { lightestTarget, type Target } from './balance.js';
import type { AllocationStatus } from './copies.js';
import type { Subject } from './decider.js';
import { canAllocate, canReopen, decide } from './decisions.js';

export interface Destination extends Target {
  /** The allocation id of the store that a primary is to reopen. */
  readonly storeId?: string;
}

export type Plan = Destination | AllocationStatus;

export function planFor(subject: Subject, allocation: Allocation): Plan {
  const { copy } = subject;
  if (copy.unassigned?.delayed === true && copy.unassigned.failedAttempts > 0) return 'delayed_allocation';
  if (!copy.primary) return planReplica(subject, allocation);
  return needsStore(subject) ? planReopening(subject, allocation) : planAnywhere(subject, allocation);
}

export function needsStore({ copy }: Subject): boolean {
  return copy.recoverySource === RecoverySource.EXISTING_STORE;
}

/** Any in-sync store will do, so the primary does not wait for the nodes that have yet to answer. */
function planReopening(subject: Subject, allocation: Allocation): Plan {
  const { index, shard } = subject;
  const { inSync } = allocation.groupOf(index, shard);
  const destinations: Destination[] = [];
  let status: AllocationStatus = 'no_valid_shard_copy';
  for (const load of allocation.loads) {
    const store = allocation.facts.stores.find(index, shard, load.node);
    if (store === 'unknown') status = 'fetching_shard_data';
    if (typeof store === 'string' || store.damage !== undefined || !inSync.includes(store.allocationId)) continue;
    const answer = decide(canReopen(subject, load.node, allocation));
    if (answer === 'no') return 'deciders_no';
    destinations.push({ load, throttled: answer === 'throttle', storeId: store.allocationId });
  }
  const failedOn = keepsFailing(subject) ? lastHome(subject, allocation) : [];
  const drawbacks = ({ load, throttled }: Destination): number => {
    const isMisplaced = decide(canAllocate(subject, load.node, allocation)) === 'no';
    return 4 * Number(failedOn.includes(load)) + 2 * Number(isMisplaced) + Number(throttled);
  };
  return destinations.sort((a, b) => drawbacks(a) - drawbacks(b)).at(0) ?? status;
}

/** The node that held the replica last probably needs only the operations that it missed. */
function planReplica(subject: Subject, allocation: Allocation): Plan {
  const { index, shard, copy } = subject;
  if (!isActive(primaryOf(allocation.groupOf(index, shard)))) return 'no_attempt';
  const home = lastHome(subject, allocation);
  const homecoming = home.length > 0 && !keepsFailing(subject) ? lightestTarget(subject, allocation, home) : undefined;
  if (homecoming !== undefined) return homecoming;
  const plan = planAnywhere(subject, allocation);
  return plan !== 'deciders_no' && copy.unassigned?.delayed === true ? 'delayed_allocation' : plan;
}

function planAnywhere(subject: Subject, allocation: Allocation): Plan {
  const avoided = keepsFailing(subject) ? lastHome(subject, allocation) : [];
  if (avoided.length === 0) return lightestTarget(subject, allocation) ?? 'deciders_no';
  const others = allocation.loads.filter((load) => !avoided.includes(load));
  return lightestTarget(subject, allocation, others) ?? lightestTarget(subject, allocation, avoided) ?? 'deciders_no';
}

/** Empty if the copy never had a node, or that node is away. */
function lastHome({ copy }: Subject, allocation: Allocation): NodeLoad[] {
  const nodeId = copy.unassigned?.lastNodeId ?? '';
  return nodeId === '' ? [] : allocation.loads.filter(({ node }) => node.id === nodeId);
}

function keepsFailing({ copy }: Subject): boolean {
  return (copy.unassigned?.failedAttempts ?? 0) > 1;
}
