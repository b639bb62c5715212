import { type AcceptResponse, ElectionServiceDefinition, type Update } from '#proto/internal/coordination.js';
import type { ClusterState, ClusterStateDiff, Node } from '#proto/internal/state.js';
import { nodesWithRole } from '#shared/cluster/state.js';
import type { CoordinationContext } from './context.js';
import { isQuorum } from './voting.js';

const ACCEPT_TIMEOUT_MS = 10_000;

/**
 * Offers a state to every master in it, and resolves to whether it is committed: stored by a quorum, and by this node,
 * which will derive the next state from it. `onAnswer` hears of answers that come later than that, too.
 */
export function publish(
  context: CoordinationContext,
  state: ClusterState,
  diff: ClusterStateDiff,
  onAnswer: (node: Node, answer: AcceptResponse) => void,
): Promise<boolean> {
  const { localNode } = context.membership;
  const stored = new Set<string>();
  return new Promise((resolve) => {
    const offers = nodesWithRole(state, 'master').map(async (node) => {
      const answer = await offer(context, node, state, diff);
      onAnswer(node, answer);
      if (answer.accepted) stored.add(node.id);
      if (stored.has(localNode.id) && isQuorum(state, stored)) resolve(true);
    });
    void Promise.allSettled(offers).then(() => resolve(false));
  });
}

async function offer(
  context: CoordinationContext,
  node: Node,
  state: ClusterState,
  diff: ClusterStateDiff,
): Promise<AcceptResponse> {
  const { transport, membership, acceptor, runtime } = context;
  const whole: Update = { state, diff: undefined };
  if (node.id === membership.localNode.id) {
    return acceptor.accept(whole).catch((error: Error) => {
      runtime.log.error(`cannot store the cluster state: ${error.message}`);
      throw error;
    });
  }
  const election = transport.connect(ElectionServiceDefinition, node.transportAddress);
  const send = (update: Update): Promise<AcceptResponse> =>
    election.accept({ sender: membership.identity.sender, update, nodeId: node.id }, { timeoutMs: ACCEPT_TIMEOUT_MS });
  const answer = await send({ state: undefined, diff });
  return answer.needsState ? send(whole) : answer;
}
