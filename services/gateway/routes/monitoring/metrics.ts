import { HealthRequest } from '#proto/v1/cluster.js';
import { NodeStats } from '#proto/v1/nodes.js';
import { askNodes } from '../../reports/node-reports.js';
import { CLUSTER_METRICS } from '../../reports/prometheus/cluster-metrics.js';
import { CONTENT_TYPE, expose, gauge, type Labels } from '../../reports/prometheus/exposition.js';
import { NODE_METRICS } from '../../reports/prometheus/node-metrics.js';
import { SHARD_METRICS } from '../../reports/prometheus/shard-metrics.js';
import type { Route } from '../../route.js';

/** A scrape matters most while there is no master, so it does not wait for one. */
const HEALTH_AS_KNOWN = HealthRequest.create({ freshness: { local: true }, perIndex: true });
const NODE_UP = gauge<boolean>('node_up', 'Whether the node answered this scrape.', Number);

/** Reports every node, since only gateways have a port for Prometheus to ask. */
export const metrics: Route = {
  endpoints: ['GET /_metrics'],
  prepare({ params }) {
    const shards = params.boolean('shards') ?? true;
    const request = { nodes: params.list('nodes'), timeoutMs: params.durationMs('timeout'), stats: true, shards };

    return async (backend, call) => {
      const [health, { nodes, failures }] = await Promise.all([
        backend.cluster.health(HEALTH_AS_KNOWN, call),
        askNodes(backend, request, call),
      ]);
      const { state, leader, localNode } = backend.view;
      const ofCluster = { cluster: health.clusterName };
      // Names need not be unique.
      const ofNode = (id: string): Labels => ({
        ...ofCluster,
        node: (state.nodes.get(id) ?? localNode).name,
        node_id: id,
      });

      const answered = nodes.map(({ nodeId }) => [ofNode(nodeId), true] as const);
      const members = failures.filter(({ nodeId }) => state.nodes.has(nodeId));
      const silent = members.map(({ nodeId }) => [ofNode(nodeId), false] as const);
      const figures = nodes.map(({ nodeId, stats = NodeStats.create() }) => [ofNode(nodeId), stats] as const);
      const copies = nodes
        .flatMap((node) => node.shards)
        .map((copy) => {
          const { nodeId, index, shard, primary } = copy;
          return [{ ...ofNode(nodeId), index, shard, primary }, copy] as const;
        });
      const parts = [
        expose(CLUSTER_METRICS, [[ofCluster, { ...health, hasLeader: leader !== undefined }]]),
        expose([NODE_UP], [...answered, ...silent]),
        expose(NODE_METRICS, figures),
        expose(SHARD_METRICS, copies),
      ];
      return { text: parts.join(''), headers: { 'Content-Type': CONTENT_TYPE } };
    };
  },
};
