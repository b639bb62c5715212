import { clusterHealth } from '#shared/cluster/health.js';
import { summarizeIndices } from '../../reports/indices-summary.js';
import { askNodes, renderNodesHeader } from '../../reports/node-reports.js';
import { summarizeNodes } from '../../reports/nodes-summary.js';
import { readReportFormat } from '../../reports/report-format.js';
import type { Route } from '../../route.js';

export const clusterStats: Route = {
  endpoints: ['GET /_cluster/stats', 'GET /_cluster/stats/nodes/:node_id'],
  prepare({ params }) {
    const request = { nodes: params.list('node_id'), timeoutMs: params.durationMs('timeout') };
    const format = readReportFormat(params);

    return async (backend, call) => {
      const reports = await askNodes(backend, { ...request, info: true, stats: true, shards: true }, call);
      const { state, leader } = backend.view;
      const copies = reports.nodes.flatMap((report) => report.shards);
      const report = {
        ...renderNodesHeader(reports, backend),
        cluster_uuid: state.clusterUuid || '_na_',
        timestamp: Date.now(),
        // Without a leader, the state that this node has may be long out of date.
        status: leader && clusterHealth(state.indices.values()).status,
        indices: summarizeIndices(copies, state),
        nodes: summarizeNodes(reports.nodes),
      };
      return { json: format(report) };
    };
  },
};
