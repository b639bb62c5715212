import type { ClusterState } from '#proto/internal/state.js';
import {
  type AllocationDecision,
  RerouteAction,
  type RerouteCommand,
  type RerouteExplanation,
  type RerouteRequest,
} from '#proto/v1/cluster.js';
import { illegalArgument } from '#shared/errors/common.js';
import { Allocation } from '../allocation.js';
import { forgetFailures } from '../delays.js';
import type { Facts } from '../facts.js';
import { findShard } from '../find-shard.js';
import { reroute } from '../reroute.js';
import { allocateEmptyPrimary, allocateStalePrimary } from './allocate-primary.js';
import { allocateReplica } from './allocate-replica.js';
import { cancel } from './cancel.js';
import { type Command, resolveDataNode } from './command.js';
import { move } from './move.js';

const COMMANDS = new Map<RerouteAction, Command>([
  [RerouteAction.MOVE, move],
  [RerouteAction.CANCEL, cancel],
  [RerouteAction.ALLOCATE_REPLICA, allocateReplica],
  [RerouteAction.ALLOCATE_STALE_PRIMARY, allocateStalePrimary],
  [RerouteAction.ALLOCATE_EMPTY_PRIMARY, allocateEmptyPrimary],
]);

export interface Rerouted {
  readonly state: ClusterState;
  readonly explanations: RerouteExplanation[];
}

/** One command that is refused fails them all, unless the request says `explain`: then it is passed over. */
export function runCommands(state: ClusterState, request: RerouteRequest, facts: Facts): Rerouted {
  const allocation = new Allocation(request.retryFailed ? forgetFailures(state) : state, facts, true);
  const explanations = request.commands.map((command) => ({
    command,
    decisions: run(command, allocation, request.explain),
  }));
  return { state: reroute(allocation.toState(), facts), explanations: request.explain ? explanations : [] };
}

function run(request: RerouteCommand, allocation: Allocation, explain: boolean): AllocationDecision[] {
  const command = COMMANDS.get(request.action);
  if (command === undefined) throw illegalArgument(`unknown reroute action [${request.action}]`);
  const decider = `${command.name}_command`;
  const groups = allocation.state.indices.get(request.index)?.shards;
  if (explain && groups !== undefined && groups[request.shard] === undefined) {
    return [{ decider, decision: 'NO', explanation: `no such shard [${request.index}][${request.shard}]` }];
  }
  const { index, shard } = findShard(allocation.state, request.index, request.shard);
  const node = resolveDataNode(allocation.state, request.node);
  const order = { request, index, shard, node, group: allocation.groupOf(index, shard) };

  const proposal = command.propose(order, allocation);
  const decisions =
    typeof proposal === 'string'
      ? [{ decider, decision: 'NO', explanation: proposal }]
      : (proposal.decisions ?? [{ decider, decision: 'YES', explanation: 'this command overrides the deciders' }]);
  const refusals = decisions.filter(({ decision }) => decision === 'NO').map(({ explanation }) => explanation);
  if (typeof proposal !== 'string' && refusals.length === 0) allocation.update(order, () => proposal.apply());
  else if (!explain) throw illegalArgument(`[${command.name}] ${refusals.join('; ')}`);
  return decisions;
}
