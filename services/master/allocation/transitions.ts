// Every way in which a shard's copies, term and in-sync set change. No acknowledged write is lost as long as:
//   - only a copy in the in-sync set becomes primary, and an empty one only while that set is empty;
//   - the term rises whenever a copy becomes primary;
//   - a copy joins the set only on the word of the current primary, and the latest primary never leaves it;
//   - no recovery outlives the primary that feeds it.
// `forcePrimary` alone breaks the first rule, for an operator who accepts the loss.
import assert from 'node:assert';
import { CopyState, RecoverySource, type ShardCopy, type ShardGroup } from '#proto/internal/state.js';
import { configuredCopies, isActive, isAssigned, isRelocationTarget, primaryOf } from '#shared/cluster/shards.js';
import {
  type Cause,
  initializing,
  relocationTarget,
  started,
  unassignedPrimary,
  unassignedReplica,
  withInfo,
} from './copies.js';

export function newGroup(replicas: number, atMs: number, reason: Cause['reason'] = 'INDEX_CREATED'): ShardGroup {
  const cause: Cause = { reason, atMs };
  const copies = [unassignedPrimary(cause, []), ...Array.from({ length: replicas }, () => unassignedReplica(cause))];
  return { primaryTerm: 0, inSync: [], copies };
}

/** A shard that starts from its index's origin, whose operations have terms up to `primaryTerm`. */
export function groupFromOrigin(empty: ShardGroup, recoverySource: RecoverySource, primaryTerm: number): ShardGroup {
  const [primary, ...replicas] = empty.copies;
  return { ...empty, primaryTerm, copies: [{ ...primary, recoverySource }, ...replicas] };
}

export function replaceCopy(group: ShardGroup, copy: ShardCopy, replacement: ShardCopy): ShardGroup {
  assert(group.copies.includes(copy), 'the copy is from another state');
  return { ...group, copies: group.copies.map((each) => (each === copy ? replacement : each)) };
}

/** `allocationId` is that of an in-sync store on the node, or a new one if the shard has never started. */
export function assignPrimary(group: ShardGroup, nodeId: string, allocationId: string): ShardGroup {
  assert(group.inSync.length === 0 || group.inSync.includes(allocationId), 'a stale copy must not become primary');
  const [primary, ...replicas] = group.copies;
  assert(!isAssigned(primary), 'the shard has a primary');
  // The replica that was on this node gives up its store, and takes over the claim to the last primary's.
  const lastNodeId = primary.unassigned?.lastNodeId ?? '';
  const others = replicas.map((copy) =>
    copy.unassigned?.lastNodeId === nodeId ? withInfo(copy, { lastNodeId }) : copy,
  );
  const copies = [initializing(primary, nodeId, allocationId), ...others];
  return { primaryTerm: group.primaryTerm + 1, inSync: group.inSync, copies };
}

/** Declares a stale or empty store to be the shard. Whatever only other copies hold is lost. */
export function forcePrimary(
  group: ShardGroup,
  nodeId: string,
  allocationId: string,
  recoverySource: RecoverySource,
): ShardGroup {
  const primary = primaryOf(group);
  const newHistory = recoverySource === RecoverySource.EXISTING_STORE;
  const forced = replaceCopy(group, primary, { ...primary, recoverySource, newHistory });
  return assignPrimary({ ...forced, inSync: [allocationId] }, nodeId, allocationId);
}

export function assignReplica(group: ShardGroup, copy: ShardCopy, nodeId: string, allocationId: string): ShardGroup {
  assert(isActive(primaryOf(group)), 'a replica needs a primary to recover from');
  return replaceCopy(group, copy, initializing(copy, nodeId, allocationId));
}

export function relocate(group: ShardGroup, copy: ShardCopy, nodeId: string, allocationId: string): ShardGroup {
  assert(copy.state === CopyState.STARTED, 'only a started copy can move');
  const moving = replaceCopy(group, copy, { ...copy, state: CopyState.RELOCATING, relocatingNodeId: nodeId });
  return { ...moving, copies: [...moving.copies, relocationTarget(copy, nodeId, allocationId)] };
}

/** The copy has recovered, and holds every acknowledged write. */
export function startCopy(group: ShardGroup, copy: ShardCopy, atMs: number): ShardGroup {
  const joined = { ...group, inSync: [...new Set([...group.inSync, copy.allocationId])] };
  const next = isRelocationTarget(copy)
    ? finishRelocation(joined, copy, atMs)
    : replaceCopy(joined, copy, started(copy, copy.primary));
  // The ids of copies that have all been replaced would pile up in an index that nobody writes to.
  const copies = configuredCopies(next);
  return copies.every(isActive) ? { ...next, inSync: copies.map(({ allocationId }) => allocationId) } : next;
}

/** Takes an assigned copy off its node. Its id stays in sync: its store is as good as any until the next write. */
export function unassign(group: ShardGroup, copy: ShardCopy, cause: Cause): ShardGroup {
  if (isRelocationTarget(copy)) return cancelRelocation(group, copy, cause.reason === 'ALLOCATION_FAILED');
  if (copy.primary) return replacePrimary(group, cause);
  if (copy.state !== CopyState.RELOCATING) return replaceCopy(group, copy, unassignedReplica(cause, copy));
  // The target recovers from the primary, so it can go on as a plain replica.
  const target = otherEnd(group, copy);
  return replaceCopy(without(group, target), copy, { ...target, relocatingNodeId: '' });
}

/** Unassigns the copy if it is assigned, and no longer counts on its store, unless the shard is left without a primary. */
export function failCopy(group: ShardGroup, allocationId: string, cause: Cause): ShardGroup {
  const copy = assignedCopy(group, allocationId);
  return markStale(copy === undefined ? group : unassign(group, copy, cause), allocationId);
}

/** Gives up a replica for good. */
export function removeReplica(group: ShardGroup, copy: ShardCopy): ShardGroup {
  assert(!copy.primary, 'the primary cannot be removed');
  const settled = copy.state === CopyState.RELOCATING ? without(group, otherEnd(group, copy)) : group;
  return markStale(without(settled, copy), copy.allocationId);
}

export function assignedCopy(group: ShardGroup, allocationId: string): ShardCopy | undefined {
  return group.copies.find((copy) => isAssigned(copy) && copy.allocationId === allocationId);
}

function replacePrimary(group: ShardGroup, cause: Cause): ShardGroup {
  const { primaryTerm, inSync, copies } = dropRecoveries(group, { reason: 'PRIMARY_FAILED', atMs: cause.atMs });
  const [primary, ...replicas] = copies;
  const heir = replicas.find((copy) => isActive(copy) && inSync.includes(copy.allocationId));
  if (heir === undefined) {
    return { primaryTerm, inSync, copies: [unassignedPrimary(cause, inSync, primary), ...replicas] };
  }
  const others = replicas.map((copy) => (copy === heir ? unassignedReplica(cause, primary) : copy));
  return { primaryTerm: primaryTerm + 1, inSync, copies: [started(heir, true), ...others] };
}

function finishRelocation(group: ShardGroup, target: ShardCopy, atMs: number): ShardGroup {
  const source = otherEnd(group, target);
  const replaced = replaceCopy(without(group, target), source, started(target, source.primary));
  const moved = markStale(replaced, source.allocationId);
  if (!source.primary) return moved;
  return { ...dropRecoveries(moved, { reason: 'REINITIALIZED', atMs }), primaryTerm: group.primaryTerm + 1 };
}

function cancelRelocation(group: ShardGroup, target: ShardCopy, failed: boolean): ShardGroup {
  const source = otherEnd(group, target);
  const failedRelocations = failed ? (source.failedRelocations ?? 0) + 1 : source.failedRelocations;
  return replaceCopy(without(group, target), source, { ...started(source, source.primary), failedRelocations });
}

function dropRecoveries(group: ShardGroup, cause: Cause): ShardGroup {
  const recovering = group.copies.filter((copy) => !copy.primary && copy.state === CopyState.INITIALIZING);
  return recovering.reduce((rest, copy) => unassign(rest, copy, cause), group);
}

/** Without a primary the set stays as it is: its other ids may name stores that have been overwritten or lost. */
function markStale(group: ShardGroup, allocationId: string): ShardGroup {
  if (!isAssigned(primaryOf(group)) || !group.inSync.includes(allocationId)) return group;
  return { ...group, inSync: group.inSync.filter((id) => id !== allocationId) };
}

function otherEnd(group: ShardGroup, end: ShardCopy): ShardCopy {
  const other = group.copies.find((copy) => copy.nodeId === end.relocatingNodeId);
  assert(other !== undefined, 'a relocation has two ends');
  return other;
}

function without(group: ShardGroup, copy: ShardCopy): ShardGroup {
  return { ...group, copies: group.copies.filter((each) => each !== copy) };
}
