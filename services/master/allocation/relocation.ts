// Moving started copies: off nodes where they may not stay, and from heavy nodes to light ones.
import { CopyState, type IndexState, type ShardCopy } from '#proto/internal/state.js';
import type { Allocation } from './allocation.js';
import { lightestTarget, Scale, type Target } from './balance.js';
import type { Subject } from './decider.js';
import { canRebalance, canRebalanceCluster, canRemain, decide } from './decisions.js';
import { relocate } from './transitions.js';

export function moveMisplaced(allocation: Allocation): void {
  for (const subject of allocation.subjects(isStarted)) {
    if (decide(canRemain(subject, allocation)) === 'no') move(subject, lightestTarget(subject, allocation), allocation);
  }
}

/** Moves one copy of an index in each pass, so that a new node is not filled from a single index. */
export function rebalance(allocation: Allocation): void {
  const isAllowed = (): boolean => decide(canRebalanceCluster(allocation)) === 'yes';
  while (isAllowed()) {
    const moved = new Set<IndexState>();
    for (const subject of mostUnbalancedFirst(allocation)) {
      if (moved.has(subject.index) || decide(canRebalance(subject, allocation)) !== 'yes') continue;
      if (!move(subject, betterTarget(subject, allocation), allocation)) continue;
      if (!isAllowed()) return;
      moved.add(subject.index);
    }
    if (moved.size === 0) return;
  }
}

/** A node that is enough lighter than the copy's own to be worth a move. */
export function betterTarget(subject: Subject, allocation: Allocation): Target | undefined {
  const weightLimit = new Scale(allocation, subject.index).worthwhileBelow(allocation.loadOf(subject.copy.nodeId));
  return lightestTarget(subject, allocation, allocation.loads, weightLimit);
}

/** Among equals replicas come first, since moving a primary interrupts its writes. */
function mostUnbalancedFirst(allocation: Allocation): Subject[] {
  const candidates: { subject: Subject; gain: number }[] = [];
  for (const index of allocation.state.indices.values()) {
    const scale = new Scale(allocation, index);
    const lightest = scale.lightestWeight();
    for (const subject of allocation.subjects(isStarted, [index])) {
      const gain = scale.worthwhileBelow(allocation.loadOf(subject.copy.nodeId)) - lightest;
      if (gain > 0) candidates.push({ subject, gain });
    }
  }
  candidates.sort((a, b) => b.gain - a.gain || Number(a.subject.copy.primary) - Number(b.subject.copy.primary));
  return candidates.map(({ subject }) => subject);
}

function move(subject: Subject, target: Target | undefined, allocation: Allocation): boolean {
  if (target === undefined || target.throttled) return false;
  const allocationId = allocation.facts.newAllocationId();
  allocation.update(subject, (group) => relocate(group, subject.copy, target.load.node.id, allocationId));
  return true;
}

function isStarted(copy: ShardCopy): boolean {
  return copy.state === CopyState.STARTED;
}
