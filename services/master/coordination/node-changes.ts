// How the state changes as nodes come and go.
import type { ClusterState, Node } from '#proto/internal/state.js';
import { refusal } from '#shared/cluster/membership/identity.js';
import type { Placement } from './leadership.js';

/** A node that has restarted leaves and comes back in one step. */
export function withNode(state: ClusterState, node: Node, placement: Placement): ClusterState {
  if (state.nodes.get(node.id)?.ephemeralId === node.ephemeralId) return state;
  const replaced = [...state.nodes.values()].filter(
    ({ id, transportAddress }) => id === node.id || transportAddress === node.transportAddress,
  );
  const cleared = replaced.reduce((current, old) => withoutNode(current, old, placement), state);
  return { ...cleared, nodes: new Map([...cleared.nodes, [node.id, node]]) };
}

export function withoutNode(state: ClusterState, node: Node, placement: Placement): ClusterState {
  if (state.nodes.get(node.id)?.ephemeralId !== node.ephemeralId) return state;
  const nodes = new Map(state.nodes);
  nodes.delete(node.id);
  return placement.nodeLeft({ ...state, nodes }, node);
}

/** If the other is only this node's last run, its heartbeat is about to fail, and the next try succeeds. */
export function checkIdIsFree(state: ClusterState, node: Node): void {
  const other = state.nodes.get(node.id);
  if (other === undefined || other.transportAddress === node.transportAddress) return;
  throw refusal(`node id [${node.id}] is in use at [${other.transportAddress}]: was the data folder copied?`);
}
