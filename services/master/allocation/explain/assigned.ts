import { CopyState } from '#proto/internal/state.js';
import type { JsonObject } from '#shared/json/json.js';
import { lightestTarget, Scale, type Target } from '../balance.js';
import { type Answer, canAllocate, canRebalance, canRemain, decide } from '../decisions.js';
import { betterTarget } from '../relocation.js';
import { DECISIONS, describeCandidates, describeDeciders, describeNode, type Inquiry, weightRanking } from './nodes.js';

const MOVES: Record<Answer, string> = {
  yes: 'shard cannot remain on this node and is force-moved to another node',
  throttle: 'shard cannot remain on this node, and waits its turn to move to another',
  no: 'cannot move shard to another node, even though it is not allowed to remain on its current node',
};

const REBALANCES: Record<Answer, string> = {
  yes: 'can rebalance shard',
  throttle: 'rebalancing is throttled',
  no: 'cannot rebalance, as no node that may take this shard would improve the balance',
};

export function explainAssigned(inquiry: Inquiry): JsonObject {
  const { subject, allocation } = inquiry;
  const load = allocation.loadOf(subject.copy.nodeId);
  const current_node = { ...describeNode(load.node), weight_ranking: weightRanking(inquiry, load) };
  if (subject.copy.state !== CopyState.STARTED) {
    const activity = subject.copy.state === CopyState.RELOCATING ? 'relocating' : 'initializing';
    return { current_node, explanation: `the shard is in the process of ${activity}: wait until that has completed` };
  }
  const staying = canRemain(subject, allocation);
  const answer = decide(staying);
  return {
    current_node,
    can_remain_on_current_node: DECISIONS[answer],
    can_remain_decisions: describeDeciders(staying, inquiry),
    ...(answer === 'no' ? explainMove(inquiry) : explainRebalance(inquiry)),
  };
}

function explainMove(inquiry: Inquiry): JsonObject {
  const target = lightestTarget(inquiry.subject, inquiry.allocation);
  return {
    can_move_to_other_node: DECISIONS[answerOf(target)],
    move_explanation: MOVES[answerOf(target)],
    target_node: target && describeNode(target.load.node),
    node_allocation_decisions: describeTargets(inquiry, Infinity),
  };
}

function explainRebalance(inquiry: Inquiry): JsonObject {
  const { subject, allocation } = inquiry;
  const permission = canRebalance(subject, allocation);
  const allowed = decide(permission);
  const target = allowed === 'no' ? undefined : betterTarget(subject, allocation);
  const answer = target !== undefined && allowed === 'throttle' ? allowed : answerOf(target);
  const weightLimit = new Scale(allocation, subject.index).worthwhileBelow(allocation.loadOf(subject.copy.nodeId));
  return {
    can_rebalance_cluster: DECISIONS[allowed],
    can_rebalance_cluster_decisions: describeDeciders(permission, inquiry),
    can_rebalance_to_other_node: DECISIONS[answer],
    rebalance_explanation: allowed === 'no' ? 'rebalancing is not allowed' : REBALANCES[answer],
    target_node: target && describeNode(target.load.node),
    node_allocation_decisions: describeTargets(inquiry, weightLimit),
  };
}

function describeTargets(inquiry: Inquiry, weightLimit: number): JsonObject[] | undefined {
  const { subject, allocation } = inquiry;
  const scale = new Scale(allocation, subject.index);
  return describeCandidates(inquiry, (load) => {
    const question = canAllocate(subject, load.node, allocation);
    const answer = decide(question);
    const isTooHeavy = answer !== 'no' && scale.weigh(load) >= weightLimit;
    return { question, decision: isTooHeavy ? 'worse_balance' : DECISIONS[answer] };
  });
}

function answerOf(target: Target | undefined): Answer {
  if (target === undefined) return 'no';
  return target.throttled ? 'throttle' : 'yes';
}
