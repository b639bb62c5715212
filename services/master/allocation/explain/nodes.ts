// The parts of an explanation that concern one node.
import type { Node } from '#proto/internal/state.js';
import type { JsonObject } from '#shared/json/json.js';
import type { Allocation, NodeLoad } from '../allocation.js';
import { Scale } from '../balance.js';
import type { Subject } from '../decider.js';
import { type Answer, decisionsOn, type Question } from '../decisions.js';

export interface Inquiry {
  readonly subject: Subject;
  readonly allocation: Allocation;
  readonly includeYes: boolean;
}

export const DECISIONS: Record<Answer, string> = { yes: 'yes', throttle: 'throttled', no: 'no' };
const BEST_FIRST = ['yes', 'throttled', 'worse_balance', 'no'];

export interface NodeOutcome {
  readonly decision: string;
  readonly question: Question;
  readonly store?: JsonObject;
}

export function describeNode(node: Node): JsonObject {
  const attributes = node.attributes.size > 0 ? Object.fromEntries(node.attributes) : undefined;
  return { id: node.id, name: node.name, transport_address: node.transportAddress, attributes };
}

/** Undefined if there is nothing to show. */
export function describeDeciders(question: Question, { includeYes }: Inquiry): JsonObject[] | undefined {
  const shown = decisionsOn(question).filter(({ decision }) => includeYes || decision !== 'YES');
  return shown.length > 0 ? shown.map((decision) => ({ ...decision })) : undefined;
}

/** One for the lightest node. Nodes of equal weight share a rank. */
export function weightRanking({ subject, allocation }: Inquiry, load: NodeLoad): number {
  const scale = new Scale(allocation, subject.index);
  return allocation.loads.filter((other) => scale.weigh(other) < scale.weigh(load)).length + 1;
}

/** Every data node but the copy's own, the most promising first. */
export function describeCandidates(inquiry: Inquiry, judge: (load: NodeLoad) => NodeOutcome): JsonObject[] | undefined {
  const candidates = inquiry.allocation.loads
    .filter(({ node }) => node.id !== inquiry.subject.copy.nodeId)
    .map((load) => ({ node: load.node, ranking: weightRanking(inquiry, load), ...judge(load) }))
    .sort((a, b) => BEST_FIRST.indexOf(a.decision) - BEST_FIRST.indexOf(b.decision) || a.ranking - b.ranking);
  if (candidates.length === 0) return undefined;
  return candidates.map(({ node, ranking, decision, question, store }) => {
    const { id, name, transport_address, attributes } = describeNode(node);
    return {
      node_id: id,
      node_name: name,
      transport_address,
      node_attributes: attributes,
      node_decision: decision,
      weight_ranking: ranking,
      store,
      deciders: describeDeciders(question, inquiry),
    };
  });
}
