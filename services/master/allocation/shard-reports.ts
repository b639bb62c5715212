// What the reports of data nodes do to the state.
import assert from 'node:assert';
import type { ShardFailedRequest, ShardStartedRequest } from '#proto/internal/shard_state.js';
import type { ClusterState, ShardGroup, ShardId } from '#proto/internal/state.js';
import { groupOf, isActive, isAssigned, primaryOf } from '#shared/cluster/shards.js';
import { withIndex } from '#shared/cluster/state.js';
import { shardNotAvailable, stalePrimary } from '#shared/errors/common.js';
import type { Cause } from './copies.js';
import { assignedCopy, failCopy, startCopy } from './transitions.js';

const DETAILS_LENGTH_MAX = 1000;

export function shardStarted(state: ClusterState, request: ShardStartedRequest, nowMs: number): ClusterState {
  const { shard, allocationId, primaryTerm } = request;
  const group = shard && groupOf(state, shard);
  if (group !== undefined) fence(group, primaryTerm);
  const copy = group && assignedCopy(group, allocationId);
  if (shard === undefined || group === undefined || copy === undefined) {
    throw shardNotAvailable(`copy [${allocationId}] of ${shardName(shard)} is not assigned`);
  }
  return isActive(copy) ? state : withGroup(state, shard, startCopy(group, copy, nowMs));
}

export function shardFailed(state: ClusterState, request: ShardFailedRequest, nowMs: number): ClusterState {
  const { shard, allocationId, primaryTerm, cause: failure } = request;
  const group = shard && groupOf(state, shard);
  if (shard === undefined || group === undefined) return state;
  if (primaryTerm !== undefined) fence(group, primaryTerm);
  const why = failure === undefined ? '' : `: ${failure.type}: ${failure.reason}`;
  const details = `failed shard on node [${assignedCopy(group, allocationId)?.nodeId}]${why}`;
  const cause: Cause = {
    reason: 'ALLOCATION_FAILED',
    atMs: nowMs,
    details: details.slice(0, DETAILS_LENGTH_MAX).toWellFormed(),
  };
  const next = failCopy(group, allocationId, cause);
  return next === group ? state : withGroup(state, shard, next);
}

export function shardName(shard: ShardId | undefined): string {
  return `[${shard?.index}][${shard?.shard}]`;
}

/**
 * A primary that has been unassigned is deposed, though the term rises only with its successor. The in-sync set is
 * frozen meanwhile, so it must not hear that a copy is gone and acknowledge a write which that copy lacks.
 */
function fence(group: ShardGroup, term: number): void {
  if (term !== group.primaryTerm) throw stalePrimary(term, group.primaryTerm);
  if (!isAssigned(primaryOf(group))) throw stalePrimary(term, group.primaryTerm + 1);
}

function withGroup(state: ClusterState, shardId: ShardId, group: ShardGroup): ClusterState {
  const index = state.indices.get(shardId.index);
  assert(index !== undefined);
  return withIndex(state, { ...index, shards: index.shards.with(shardId.shard, group) });
}
