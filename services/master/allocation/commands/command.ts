import type { ClusterState, IndexState, Node, ShardGroup } from '#proto/internal/state.js';
import type { AllocationDecision, RerouteCommand } from '#proto/v1/cluster.js';
import { illegalArgument } from '#shared/errors/common.js';
import type { Allocation } from '../allocation.js';

/** A command, with its names resolved. */
export interface Order {
  readonly request: RerouteCommand;
  readonly index: IndexState;
  readonly shard: number;
  readonly group: ShardGroup;
  readonly node: Node;
}

/** The new group, and what the deciders said if they were asked. It is applied unless one of them said no. */
export interface Proposal {
  readonly decisions?: AllocationDecision[];
  apply(): ShardGroup;
}

/** One command of `_cluster/reroute`. */
export interface Command {
  readonly name: string;
  /** Returns a string to say why the order makes no sense. */
  propose(order: Order, allocation: Allocation): Proposal | string;
}

export function resolveDataNode(state: ClusterState, idOrName: string): Node {
  const nodes = [...state.nodes.values()].filter(({ id, name }) => id === idOrName || name === idOrName);
  if (nodes.length === 0) throw illegalArgument(`failed to resolve [${idOrName}], no matching nodes`);
  if (nodes.length > 1) throw illegalArgument(`resolved [${idOrName}] into [${nodes.length}] nodes: use a node id`);
  if (!nodes[0].roles.includes('data')) throw illegalArgument(`[${idOrName}] is not a data node`);
  return nodes[0];
}
