import { DataServiceDefinition } from '#proto/internal/data.js';
import { NodeServiceDefinition } from '#proto/internal/node.js';
import type { Node } from '#proto/internal/state.js';
import type { NodesRequest, NodesResponse } from '#proto/v1/cluster.js';
import type { NodeReport } from '#proto/v1/nodes.js';
import { selectNodes } from '#shared/cluster/node-selector.js';
import type { Transport } from '#shared/rpc/transport.js';
import type { CoordinatorContext } from '../context.js';
import { askNodes, REPORT_TIMEOUT_MS } from './ask-nodes.js';
import { waitLimitMs } from './wait-limit.js';

export async function reportNodes(
  { transport, view }: CoordinatorContext,
  request: NodesRequest,
): Promise<NodesResponse> {
  const nodes = selectNodes(view, request.nodes);
  const { answers, failures } = await askNodes(nodes, (node) => reportOf(node, request, transport));
  return { nodes: [...answers.values()], failures };
}

async function reportOf(node: Node, request: NodesRequest, transport: Transport): Promise<NodeReport> {
  const call = { timeoutMs: waitLimitMs(request.timeoutMs ?? REPORT_TIMEOUT_MS) };
  const host = transport.connect(NodeServiceDefinition, node.transportAddress);
  const asksData = request.shards && node.roles.includes('data');
  const [info, stats, data] = await Promise.all([
    request.info ? host.info({}, call) : undefined,
    request.stats ? host.stats({}, call) : undefined,
    asksData
      ? transport.connect(DataServiceDefinition, node.transportAddress).stats({ indexUuids: [] }, call)
      : undefined,
  ]);
  return { nodeId: node.id, info, stats, shards: data?.shards ?? [] };
}
