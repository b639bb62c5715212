import type { IndexState } from '#proto/internal/state.js';
import { isAssigned } from '#shared/cluster/shards.js';
import { indexSettings } from '#shared/cluster/state.js';
import { identitySettings, indexAllocationSettings } from '#shared/settings/index-settings.js';
import type { Allocation } from './allocation.js';
import { type AllocationStatus, withInfo } from './copies.js';
import type { Subject } from './decider.js';
import { isThrottledEverywhere } from './deciders/throttling.js';
import { planFor } from './plan.js';
import { assignPrimary, assignReplica, replaceCopy } from './transitions.js';

/** Finds nodes for unassigned copies: primaries first, and within each kind the most urgent index first. */
export function assignUnassigned(allocation: Allocation): void {
  if (allocation.inactiveCopies === 0) return;
  const indices = [...allocation.state.indices.values()].filter(lacksCopies).sort(byUrgency);
  for (const primary of [true, false]) {
    const subjects = allocation.subjects((copy) => copy.primary === primary && !isAssigned(copy), indices);
    for (const subject of subjects) assign(subject, allocation);
  }
}

function assign(subject: Subject, allocation: Allocation): void {
  // Most of a long queue ends here. A copy that was held back for another reason is taken to be so still.
  if (isThrottledEverywhere(subject, allocation)) {
    const isNew = subject.copy.unassigned?.allocationStatus === 'no_attempt';
    if (isNew) leaveUnassigned(subject, 'deciders_throttled', allocation);
    return;
  }
  const plan = planFor(subject, allocation);
  if (typeof plan === 'string') return leaveUnassigned(subject, plan, allocation);
  if (plan.throttled) {
    allocation.reserve(subject.index, plan.load);
    return leaveUnassigned(subject, 'deciders_throttled', allocation);
  }
  const { copy } = subject;
  const nodeId = plan.load.node.id;
  const allocationId = plan.storeId ?? allocation.facts.newAllocationId();
  allocation.update(subject, (group) =>
    copy.primary ? assignPrimary(group, nodeId, allocationId) : assignReplica(group, copy, nodeId, allocationId),
  );
}

function leaveUnassigned(subject: Subject, allocationStatus: AllocationStatus, allocation: Allocation): void {
  const { copy } = subject;
  if (copy.unassigned?.allocationStatus === allocationStatus) return;
  allocation.update(subject, (group) => replaceCopy(group, copy, withInfo(copy, { allocationStatus })));
}

function lacksCopies(index: IndexState): boolean {
  return index.shards.some((group) => !group.copies.every(isAssigned));
}

/** By `index.priority`, then the newest first, as that is the one being written to. */
function byUrgency(a: IndexState, b: IndexState): number {
  const [first, second] = [indexSettings(a), indexSettings(b)];
  const { priority } = indexAllocationSettings;
  const { creationDateMs } = identitySettings;
  return second.get(priority) - first.get(priority) || second.get(creationDateMs) - first.get(creationDateMs);
}
