import type { ClusterState } from '#proto/internal/state.js';
import { Allocation } from './allocation.js';
import { assignUnassigned } from './assign.js';
import type { Cause } from './copies.js';
import { endExpiredDelays } from './delays.js';
import type { Facts } from './facts.js';
import { mapGroups } from './groups.js';
import { moveMisplaced, rebalance } from './relocation.js';
import { adjustReplicas } from './replica-count.js';
import { unassign } from './transitions.js';

/** Takes every step towards the wanted placement that can be taken now. Returns `state` if there is none. */
export function reroute(state: ClusterState, facts: Facts): ClusterState {
  const allocation = new Allocation(endExpiredDelays(adjustReplicas(state, facts.nowMs), facts.nowMs), facts);
  assignUnassigned(allocation);
  if (allocation.loads.length > 1) {
    moveMisplaced(allocation);
    rebalance(allocation);
  }
  return allocation.toState();
}

/** Unassigns the node's copies, and promotes replicas in place of its primaries. */
export function nodeLeft(state: ClusterState, nodeId: string, atMs: number): ClusterState {
  const cause: Cause = { reason: 'NODE_LEFT', atMs, details: `node_left [${nodeId}]` };
  return mapGroups(state, (group) => {
    const copy = group.copies.find((each) => each.nodeId === nodeId);
    return copy === undefined ? group : unassign(group, copy, cause);
  });
}
