// Putting a question to every decider. The allocator and its explanations ask the same questions.
import type { Node } from '#proto/internal/state.js';
import type { AllocationDecision } from '#proto/v1/cluster.js';
import type { Allocation } from './allocation.js';
import type { Decider, Subject, Verdict } from './decider.js';
import { deciders } from './deciders/registry.js';

export type Answer = Verdict['kind'];
export type Question = (decider: Decider) => Verdict | undefined;

export function canAllocate(subject: Subject, node: Node, allocation: Allocation): Question {
  return (decider) => decider.canAllocate?.(subject, node, allocation);
}

/** For a primary whose data is on the node. Better misplaced than unavailable: it can move once it has started. */
export function canReopen(subject: Subject, node: Node, allocation: Allocation): Question {
  return (decider) => {
    const verdict = decider.canAllocate?.(subject, node, allocation);
    return verdict?.kind === 'no' && decider.absolute !== true ? undefined : verdict;
  };
}

export function canRemain(subject: Subject, allocation: Allocation): Question {
  const { node } = allocation.loadOf(subject.copy.nodeId);
  return (decider) => decider.canRemain?.(subject, node, allocation);
}

export function canRebalance(subject: Subject, allocation: Allocation): Question {
  return (decider) => decider.canRebalanceCluster?.(allocation) ?? decider.canRebalance?.(subject, allocation);
}

export function canRebalanceCluster(allocation: Allocation): Question {
  return (decider) => decider.canRebalanceCluster?.(allocation);
}

/** The strictest answer. */
export function decide(question: Question): Answer {
  let answer: Answer = 'yes';
  for (const decider of deciders) {
    const kind = question(decider)?.kind;
    if (kind === 'no') return kind;
    if (kind === 'throttle') answer = kind;
  }
  return answer;
}

/** Every answer, with its reason. */
export function decisionsOn(question: Question): AllocationDecision[] {
  return deciders.flatMap((decider) => {
    const verdict = question(decider);
    if (verdict === undefined) return [];
    return [{ decider: decider.name, decision: verdict.kind.toUpperCase(), explanation: verdict.why() }];
  });
}
