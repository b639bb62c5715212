import type { Node } from '#proto/internal/state.js';
import type { NodesRequest } from '#proto/v1/cluster.js';
import type { NodeFailure } from '#proto/v1/indices.js';
import type { NodeReport } from '#proto/v1/nodes.js';
import type { Call } from '#shared/rpc/service.js';
import type { Backend } from '../backend.js';
import { renderFailure } from '../dialect/failure.js';

export interface ReportingNode extends NodeReport {
  readonly node: Node;
}

export interface NodeReports {
  readonly nodes: ReportingNode[];
  readonly failures: NodeFailure[];
}

export async function askNodes(backend: Backend, request: Partial<NodesRequest>, call: Call): Promise<NodeReports> {
  // `_local` is the node that the client is talking to, which need not be the coordinator's.
  const nodes = (request.nodes ?? []).map((name) => (name === '_local' ? backend.view.localNode.id : name));
  const response = await backend.cluster.nodes({ info: false, stats: false, shards: false, ...request, nodes }, call);
  const { localNode, state } = backend.view;
  const known = response.nodes.flatMap((report) => {
    // A node that has not joined yet is in no state, and can still be asked about itself.
    const node = report.nodeId === localNode.id ? localNode : state.nodes.get(report.nodeId);
    return node === undefined ? [] : [{ ...report, node }];
  });
  return { nodes: known, failures: response.failures };
}

/** What opens every reply that nodes were asked for. */
export function renderNodesHeader({ nodes, failures }: NodeReports, backend: Backend): object {
  const counts = { total: nodes.length + failures.length, successful: nodes.length, failed: failures.length };
  return {
    _nodes: { ...counts, failures: failures.length > 0 ? failures.map(renderNodeFailure) : undefined },
    cluster_name: backend.view.state.clusterName,
  };
}

export function renderNodeFailure({ nodeId, reason }: NodeFailure): object {
  return {
    type: 'failed_node_exception',
    reason: `Failed node [${nodeId}]`,
    node_id: nodeId,
    caused_by: reason && renderFailure(reason),
  };
}
