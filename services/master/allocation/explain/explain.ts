// The body of `_cluster/allocation/explain`. Its keys and decisions are wire format.
import { type ClusterState, CopyState, type UnassignedInfo } from '#proto/internal/state.js';
import type { ExplainAllocationRequest } from '#proto/v1/cluster.js';
import { configuredCopies, isAssigned } from '#shared/cluster/shards.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import type { JsonObject } from '#shared/json/json.js';
import { Allocation } from '../allocation.js';
import { resolveDataNode } from '../commands/command.js';
import type { AllocationStatus } from '../copies.js';
import type { Subject } from '../decider.js';
import type { Facts } from '../facts.js';
import { findShard } from '../find-shard.js';
import { explainAssigned } from './assigned.js';
import { describeDisks } from './disks.js';
import { explainUnassigned, OUTCOMES } from './unassigned.js';

export function explainAllocation(state: ClusterState, request: ExplainAllocationRequest, facts: Facts): JsonObject {
  const allocation = new Allocation(state, facts);
  const subject = chooseSubject(request, allocation);
  const { index, shard, copy } = subject;
  const explain = isAssigned(copy) ? explainAssigned : explainUnassigned;
  return {
    index: index.name,
    shard,
    primary: copy.primary,
    current_state: CopyState[copy.state].toLowerCase(),
    unassigned_info: copy.unassigned && describeInfo(copy.unassigned),
    cluster_info: request.includeDiskInfo ? describeDisks(allocation) : undefined,
    ...explain({ subject, allocation, includeYes: request.includeYesDecisions }),
  };
}

function chooseSubject(request: ExplainAllocationRequest, allocation: Allocation): Subject {
  const { index: name, shard: number, primary, currentNode } = request;
  if ([name, number, primary, currentNode].every((part) => part === undefined)) return firstUnassigned(allocation);
  if (name === undefined || number === undefined || primary === undefined) {
    const missing = Object.entries({ index: name, shard: number, primary }).filter(([, part]) => part === undefined);
    throw validationFailed(...missing.map(([part]) => `${part} must be specified`));
  }
  const { index, shard } = findShard(allocation.state, name, number);
  const nodeId = currentNode === undefined ? undefined : resolveDataNode(allocation.state, currentNode).id;
  const copies = configuredCopies(index.shards[shard]).filter(
    (copy) => copy.primary === primary && (nodeId === undefined || copy.nodeId === nodeId),
  );
  const copy =
    copies.find((each) => !isAssigned(each)) ?? copies.find((each) => each.state === CopyState.STARTED) ?? copies.at(0);
  if (copy !== undefined) return { index, shard, copy };
  const where = currentNode === undefined ? '' : ` assigned to node [${currentNode}]`;
  throw illegalArgument(`unable to find a ${primary ? 'primary' : 'replica'} of shard [${name}][${shard}]${where}`);
}

/** A primary if there is one, since its replicas only wait for it. */
function firstUnassigned(allocation: Allocation): Subject {
  const unassigned = allocation.subjects((copy) => !isAssigned(copy));
  const subject = unassigned.find(({ copy }) => copy.primary) ?? unassigned.at(0);
  if (subject !== undefined) return subject;
  throw illegalArgument('unable to find any unassigned shards to explain: name an [index], [shard] and [primary]');
}

function describeInfo(info: UnassignedInfo): JsonObject {
  return {
    reason: info.reason,
    at: new Date(info.atMs).toISOString(),
    failed_allocation_attempts: info.failedAttempts > 0 ? info.failedAttempts : undefined,
    details: info.details === '' ? undefined : info.details,
    last_allocation_status: OUTCOMES[info.allocationStatus as AllocationStatus].decision,
  };
}
