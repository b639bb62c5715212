import type { Node } from '#proto/internal/state.js';
import { ipOf } from '#shared/cluster/node-selector.js';

export function portOf(node: Node): string {
  return node.transportAddress.slice(node.transportAddress.lastIndexOf(':') + 1);
}

/** A node as the cluster state lists it. */
export function renderNode(node: Node): object {
  return {
    name: node.name,
    ephemeral_id: node.ephemeralId,
    transport_address: node.transportAddress,
    attributes: Object.fromEntries(node.attributes),
    roles: node.roles.toSorted(),
    version: node.version,
  };
}

/** What opens a node's entry in `_nodes` and `_nodes/stats`. */
export function renderNodeHeading(node: Node): object {
  return {
    name: node.name,
    transport_address: node.transportAddress,
    host: node.host,
    ip: ipOf(node),
    roles: node.roles.toSorted(),
    attributes: Object.fromEntries(node.attributes),
  };
}
