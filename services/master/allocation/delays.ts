// How long an unassigned copy is left alone: for its node to return, or for whatever made it fail to pass.
import type { ClusterState, IndexState, UnassignedInfo } from '#proto/internal/state.js';
import { indexSettings } from '#shared/cluster/state.js';
import { indexAllocationSettings } from '#shared/settings/index-settings.js';
import { withInfo } from './copies.js';
import { mapCopies } from './groups.js';

const FIRST_BACK_OFF_MS = 1000;
const BACK_OFF_MS_MAX = 60_000;

/** The first failure is retried at once, and later ones after 1, 4, 16 and then 60 seconds. */
export function delayMsOf(index: IndexState, { failedAttempts }: UnassignedInfo): number {
  if (failedAttempts > 0) return Math.min(FIRST_BACK_OFF_MS * 4 ** (failedAttempts - 2), BACK_OFF_MS_MAX);
  return indexSettings(index).get(indexAllocationSettings.nodeLeftDelayMs);
}

export function remainingDelayMs(index: IndexState, info: UnassignedInfo, nowMs: number): number {
  const delayMs = delayMsOf(index, info);
  // The delay may have been begun by a leader whose clock is ahead.
  return Math.max(0, Math.min(delayMs, info.atMs + delayMs - nowMs));
}

export function endExpiredDelays(state: ClusterState, nowMs: number): ClusterState {
  return mapCopies(state, (copy, index) => {
    const expired = copy.unassigned?.delayed === true && remainingDelayMs(index, copy.unassigned, nowMs) === 0;
    return expired ? withInfo(copy, { delayed: false }) : copy;
  });
}

/** Infinite if no copy is delayed. */
export function msUntilNextExpiry(state: ClusterState, nowMs: number): number {
  let soonestMs = Infinity;
  for (const index of state.indices.values()) {
    for (const { unassigned } of index.shards.flatMap((group) => group.copies)) {
      if (unassigned?.delayed === true) soonestMs = Math.min(soonestMs, remainingDelayMs(index, unassigned, nowMs));
    }
  }
  return soonestMs;
}

/** Gives the copies that have failed a fresh set of attempts. */
export function forgetFailures(state: ClusterState): ClusterState {
  return mapCopies(state, (copy) => {
    if (copy.failedRelocations !== undefined) return { ...copy, failedRelocations: undefined };
    return (copy.unassigned?.failedAttempts ?? 0) > 0 ? withInfo(copy, { failedAttempts: 0, delayed: false }) : copy;
  });
}
