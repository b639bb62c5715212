import type { JsonObject } from '#shared/json/json.js';
import type { NodeLoad } from '../allocation.js';
import type { AllocationStatus } from '../copies.js';
import { canAllocate, canReopen, decide } from '../decisions.js';
import { delayMsOf, remainingDelayMs } from '../delays.js';
import { needsStore, type Plan, planFor } from '../plan.js';
import { DECISIONS, describeCandidates, describeNode, type Inquiry, type NodeOutcome } from './nodes.js';

export const OUTCOMES: Record<AllocationStatus | 'allocatable', { decision: string; why: string }> = {
  allocatable: { decision: 'yes', why: 'can allocate the shard' },
  no_attempt: { decision: 'no_attempt', why: 'the shard has not been considered yet' },
  deciders_no: { decision: 'no', why: 'cannot allocate because allocation is not permitted to any of the nodes' },
  deciders_throttled: { decision: 'throttled', why: 'allocation temporarily throttled' },
  delayed_allocation: {
    decision: 'allocation_delayed',
    why: 'cannot allocate yet: the shard waits for its departed node to rejoin, or pauses after repeated failures',
  },
  fetching_shard_data: {
    decision: 'awaiting_info',
    why: 'cannot allocate until more of the nodes have said which shard data they hold',
  },
  no_valid_shard_copy: {
    decision: 'no_valid_shard_copy',
    why: 'cannot allocate because no node in the cluster holds an undamaged, in-sync copy of the shard',
  },
};

export function explainUnassigned(inquiry: Inquiry): JsonObject {
  const plan = planFor(inquiry.subject, inquiry.allocation);
  const { decision, why } = OUTCOMES[outcomeOf(plan)];
  return {
    can_allocate: decision,
    allocate_explanation: why,
    target_node: typeof plan === 'string' ? undefined : describeNode(plan.load.node),
    allocation_id: typeof plan === 'string' ? undefined : plan.storeId,
    ...(plan === 'delayed_allocation' ? describeDelay(inquiry) : {}),
    node_allocation_decisions: describeCandidates(inquiry, (load) => judge(load, inquiry)),
  };
}

function outcomeOf(plan: Plan): keyof typeof OUTCOMES {
  // The allocator does not try a replica whose primary is inactive, as every node would refuse it.
  if (plan === 'no_attempt') return 'deciders_no';
  if (typeof plan === 'string') return plan;
  return plan.throttled ? 'deciders_throttled' : 'allocatable';
}

function judge({ node }: NodeLoad, { subject, allocation }: Inquiry): NodeOutcome {
  if (!needsStore(subject)) {
    const question = canAllocate(subject, node, allocation);
    return { question, decision: DECISIONS[decide(question)] };
  }
  const { index, shard } = subject;
  const question = canReopen(subject, node, allocation);
  const found = allocation.facts.stores.find(index, shard, node);
  if (found === 'unknown') return { question, decision: 'no' };
  if (found === 'none') return { question, decision: 'no', store: { found: false } };
  const { allocationId, damage } = found;
  const inSync = allocation.groupOf(index, shard).inSync.includes(allocationId);
  return {
    question,
    decision: inSync && damage === undefined ? DECISIONS[decide(question)] : 'no',
    store: {
      in_sync: inSync,
      allocation_id: allocationId,
      store_exception: damage && { type: damage.type, reason: damage.reason },
    },
  };
}

function describeDelay({ subject: { index, copy }, allocation }: Inquiry): JsonObject {
  return {
    configured_delay_in_millis: copy.unassigned && delayMsOf(index, copy.unassigned),
    remaining_delay_in_millis: copy.unassigned && remainingDelayMs(index, copy.unassigned, allocation.facts.nowMs),
  };
}
