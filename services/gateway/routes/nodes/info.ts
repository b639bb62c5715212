import type { Node } from '#proto/internal/state.js';
import { NodeInfo } from '#proto/v1/nodes.js';
import { PROCESSOR_TYPES } from '#shared/cluster/processor-types.js';
import { Settings } from '#shared/settings/setting.js';
import { chooseMetrics, renderSections } from '../../dialect/metrics.js';
import { readSettingsFormat, type SettingsFormat } from '../../dialect/settings-format.js';
import { renderNodeHeading } from '../../reports/node.js';
import { askNodes, renderNodesHeader } from '../../reports/node-reports.js';
import { readReportFormat } from '../../reports/report-format.js';
import type { Params, Route } from '../../route.js';

interface Subject {
  readonly node: Node;
  readonly info: NodeInfo;
  readonly formatSettings: SettingsFormat;
}

const SECTIONS: Record<string, (subject: Subject) => unknown> = {
  settings: ({ info, formatSettings }) => formatSettings(Settings.decode(info.settings).values),
  os: ({ info }) => ({
    name: info.osName,
    arch: info.osArch,
    version: info.osVersion,
    available_processors: info.availableProcessors,
  }),
  process: ({ info }) => ({ id: info.pid }),
  jvm: ({ info }) => ({
    pid: info.pid,
    version: info.runtimeVersion,
    vm_name: 'V8',
    vm_version: info.v8Version,
    start_time_in_millis: info.startTimeMs,
    mem: { heap_max_in_bytes: info.heapMaxBytes },
  }),
  transport: ({ node, info }) => ({
    bound_address: info.transportBoundAddresses,
    publish_address: node.transportAddress,
    profiles: {},
  }),
  http: ({ node, info }) =>
    node.httpAddress === '' ? undefined : { bound_address: info.httpBoundAddresses, publish_address: node.httpAddress },
  ingest: () => ({ processors: PROCESSOR_TYPES.map((type) => ({ type })) }),
  plugins: () => [],
};

const METRICS = Object.keys(SECTIONS);
/** Elasticsearch has these after `/_nodes/`. They are refused, where they would else pass for the name of a node. */
const UNREPORTED = ['thread_pool', 'aggregations', 'indices', 'usage', 'hot_threads', 'hotthreads'];

export const nodesInfo: Route = {
  endpoints: [
    'GET /_nodes',
    'GET /_nodes/:node_id',
    'GET /_nodes/:node_id/:metric',
    'GET /_nodes/:node_id/info/:metric',
  ],
  prepare({ params, path }) {
    const { nodes, metrics } = readNodesAndMetrics(params);
    const chosen = chooseMetrics(metrics, METRICS, path);
    const request = { nodes, info: true, timeoutMs: params.durationMs('timeout') };
    const formatSettings = readSettingsFormat(params);
    const format = readReportFormat(params);

    return async (backend, call) => {
      const reports = await askNodes(backend, request, call);
      const entries = reports.nodes.map(({ node, info = NodeInfo.create() }) => {
        const sections = renderSections(SECTIONS, chosen, { node, info, formatSettings });
        return [node.id, { ...renderNodeHeading(node), version: node.version, ...sections }];
      });
      return { json: format({ ...renderNodesHeader(reports, backend), nodes: Object.fromEntries(entries) }) };
    };
  },
};

/** A lone part after `/_nodes/` names metrics if it can, and else nodes. */
function readNodesAndMetrics(params: Params): { nodes: string[]; metrics: string[] } {
  const first = params.list('node_id') ?? [];
  const metrics = params.list('metric');
  const namesMetrics = first.every((part) => METRICS.includes(part) || UNREPORTED.includes(part));
  return metrics === undefined && namesMetrics
    ? { nodes: [], metrics: first }
    : { nodes: first, metrics: metrics ?? [] };
}
