import type { ClusterState } from '#proto/internal/state.js';
import { NodeStats } from '#proto/v1/nodes.js';
import type { ShardStats } from '#proto/v1/shards.js';
import { illegalArgument } from '#shared/errors/common.js';
import { readMetrics, renderSections } from '../../dialect/metrics.js';
import { renderIngestStats } from '../../reports/ingest.js';
import { renderNodeHeading } from '../../reports/node.js';
import { NODE_SECTIONS } from '../../reports/node-figures.js';
import { askNodes, renderNodesHeader } from '../../reports/node-reports.js';
import { readReportFormat } from '../../reports/report-format.js';
import { renderCopyDetails } from '../../reports/shard-copy.js';
import { perIndex } from '../../reports/shard-groups.js';
import { readShardSections } from '../../reports/shard-sections.js';
import type { RestRequest, Route } from '../../route.js';

const METRICS = ['indices', 'ingest', ...Object.keys(NODE_SECTIONS)];

export const nodesStats: Route = {
  endpoints: [
    'GET /_nodes/stats',
    'GET /_nodes/stats/:metric',
    'GET /_nodes/stats/:metric/:index_metric',
    'GET /_nodes/:node_id/stats',
    'GET /_nodes/:node_id/stats/:metric',
    'GET /_nodes/:node_id/stats/:metric/:index_metric',
  ],
  prepare(restRequest) {
    const { params, path } = restRequest;
    const chosen = readMetrics(restRequest, 'metric', METRICS);
    const withShards = chosen.has('indices');
    if (!withShards && params.string('index_metric') !== undefined) {
      throw illegalArgument(`request [${path}] contains index metrics, but indices stats are not requested`);
    }
    const reportCopies = readCopiesReport(restRequest);
    const request = { nodes: params.list('node_id'), timeoutMs: params.durationMs('timeout') };
    const format = readReportFormat(params);

    return async (backend, call) => {
      const reports = await askNodes(backend, { ...request, stats: true, shards: withShards }, call);
      const entries = reports.nodes.map(({ node, stats = NodeStats.create(), shards }) => [
        node.id,
        {
          timestamp: stats.timestampMs,
          ...renderNodeHeading(node),
          indices: withShards ? reportCopies(shards, backend.view.state) : undefined,
          ingest: chosen.has('ingest') ? renderIngestStats(stats.ingest, backend.view.state) : undefined,
          ...renderSections(NODE_SECTIONS, chosen, stats),
        },
      ]);
      return { json: format({ ...renderNodesHeader(reports, backend), nodes: Object.fromEntries(entries) }) };
    };
  },
};

/** Reads `index_metric` and `level`, and returns what reports the shard copies of one node. */
function readCopiesReport(request: RestRequest): (copies: ShardStats[], state: ClusterState) => object {
  const sectionsOf = readShardSections(request, 'index_metric');
  const level = request.params.choice('level', ['node', 'indices', 'shards']);

  return (copies, state) => {
    const renderCopy = (copy: ShardStats): object => ({
      [copy.shard]: { ...renderCopyDetails(copy, state), ...sectionsOf([copy], state) },
    });
    return {
      ...sectionsOf(copies, state),
      indices: level === 'indices' ? perIndex(copies, (ofIndex) => sectionsOf(ofIndex, state)) : undefined,
      shards: level === 'shards' ? perIndex(copies, (ofIndex) => ofIndex.map(renderCopy)) : undefined,
    };
  };
}
