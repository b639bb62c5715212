import type { ElectionServiceDefinition } from '#proto/internal/coordination.js';
import { refusal } from '#shared/cluster/membership/identity.js';
import { notMaster } from '#shared/errors/common.js';
import type { Service } from '#shared/rpc/service.js';
import type { CoordinationContext } from './context.js';
import type { Leader } from './leader.js';
import type { Placement } from './leadership.js';
import { checkIdIsFree, withNode } from './node-changes.js';

export function createElectionService(
  { membership, acceptor, runtime }: CoordinationContext,
  placement: Placement,
  currentLeader: () => Leader | undefined,
): Service<typeof ElectionServiceDefinition> {
  const { identity, discovery, localNode } = membership;

  function leading(): Leader {
    const leader = currentLeader();
    if (leader === undefined) throw notMaster(localNode.name);
    return leader;
  }

  return {
    async probe({ sender }) {
      const node = identity.verify(sender);
      if (node.roles.includes('master')) discovery.learn(node.transportAddress);
      const masters = [...discovery.masters.values(), membership.leader ?? localNode];
      const masterAddresses = masters.map(({ transportAddress }) => transportAddress);
      return { sender: identity.sender, leads: currentLeader() !== undefined, masterAddresses };
    },

    async preVote({ sender, term }) {
      const candidate = identity.verify(sender);
      const leaderId = currentLeader() === undefined ? membership.leader?.id : localNode.id;
      const isFree = leaderId === undefined || leaderId === candidate.id;
      return { term: acceptor.currentTerm, ballot: isFree ? acceptor.ballot(term) : undefined };
    },

    async vote({ sender, term }) {
      identity.verify(sender);
      const ballot = await acceptor.vote(term);
      return { term: acceptor.currentTerm, ballot };
    },

    async accept({ sender, update, nodeId }) {
      identity.verify(sender);
      if (nodeId !== localNode.id) throw refusal(`this is not node [${nodeId}]`);
      return acceptor.accept(update);
    },

    async join({ sender }) {
      const state = await leading().submit(`node-join [${sender?.node?.name}]`, (current) => {
        const node = identity.verify(sender, current.clusterUuid);
        checkIdIsFree(current, node);
        const next = withNode(current, node, placement);
        if (next !== current) runtime.log.info(`node [${node.name}] is joining`);
        return next;
      });
      return { state, diff: undefined };
    },

    watch: async (request) => leading().followers.watch(request),
  };
}
