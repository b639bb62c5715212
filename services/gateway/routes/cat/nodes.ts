import type { Node } from '#proto/internal/state.js';
import type { DiskStats, HeapStats, NodeInfo, NodeStats, OsStats, ProcessStats } from '#proto/v1/nodes.js';
import { percentOf } from '../../reports/quantities.js';
import { figuresOf, type ShardFigures } from '../../reports/shard-figures.js';
import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { askNodes } from '../../reports/node-reports.js';
import { bytes, count, decimal, duration, reading, text, type Column } from './column.js';
import { figureColumns, nodeColumn } from './common-columns.js';
import { tableRoute } from './table.js';

/** A node that did not answer is listed with empty figures. */
interface Row {
  readonly node: Node;
  readonly id: string;
  readonly leads: boolean;
  readonly info: NodeInfo | undefined;
  readonly stats: NodeStats | undefined;
  readonly figures: ShardFigures | undefined;
}

const SHORT_ID_LENGTH = 4;
/** In Elasticsearch, a node with none of these only coordinates. */
const LETTERED_ROLES = ['data', 'ingest', 'master'];

const diskColumns: Column<DiskStats>[] = [
  bytes('disk.total dt diskTotal', 'disk space in all', (disk) => disk.totalBytes),
  bytes('disk.used du diskUsed', 'disk space in use', (disk) => disk.totalBytes - disk.availableBytes),
  bytes('disk.avail d da disk diskAvail', 'disk space available', (disk) => disk.availableBytes),
  decimal('disk.used_percent dup diskUsedPercent', 'percentage of disk space in use', (disk) =>
    percentOf(disk.totalBytes - disk.availableBytes, disk.totalBytes),
  ),
];

const heapColumns: Column<HeapStats>[] = [
  bytes('heap.current hc heapCurrent', 'V8 heap in use', (heap) => heap.usedBytes),
  count('heap.percent hp heapPercent', 'percentage of its limit', (heap) => percentOf(heap.usedBytes, heap.maxBytes)),
  bytes('heap.max hm heapMax', 'V8 heap limit', (heap) => heap.maxBytes),
];

const osColumns: Column<OsStats>[] = [
  bytes('ram.current rc ramCurrent', 'memory in use on the machine', (os) => os.memoryTotalBytes - os.memoryFreeBytes),
  count('ram.percent rp ramPercent', 'percentage of its memory', (os) =>
    percentOf(os.memoryTotalBytes - os.memoryFreeBytes, os.memoryTotalBytes),
  ),
  bytes('ram.max rm ramMax', 'memory of the machine', (os) => os.memoryTotalBytes),
  count('cpu', 'recent use of its processors, in percent', (os) => os.cpuPercent),
  decimal('load_1m l', 'load average over 1 minute', (os) => os.loadAverages.at(0)),
  decimal('load_5m', 'load average over 5 minutes', (os) => os.loadAverages.at(1)),
  decimal('load_15m', 'load average over 15 minutes', (os) => os.loadAverages.at(2)),
];

const processColumns: Column<ProcessStats>[] = [
  count('file_desc.current fdc fileDescriptorCurrent', 'open file descriptors', (p) => p.openFileDescriptors),
  count(
    'file_desc.percent fdp fileDescriptorPercent',
    'percentage of their limit',
    ({ openFileDescriptors: open, maxFileDescriptors: max }) => open && max && percentOf(open, max),
  ),
  count('file_desc.max fdm fileDescriptorMax', 'limit on file descriptors', (p) => p.maxFileDescriptors),
];

function roleLetters(node: Node): string {
  const letters = LETTERED_ROLES.filter((role) => node.roles.includes(role)).map((role) => role[0]);
  return letters.join('') || '-';
}

export const catNodes = tableRoute<Row>({
  endpoints: ['GET /_cat/nodes'],
  columns: [
    text('id nodeId', 'node id', (row) => row.id),
    text('pid p', 'process id', ({ info }) => info?.pid),
    nodeColumn.ip('ip i'),
    nodeColumn.port('port po'),
    text('http_address http', 'HTTP address', ({ node }) => node.httpAddress || '-'),
    text('version v', 'release of Pleiad', ({ node }) => node.version),
    ...diskColumns.map((column) => reading(column, (row: Row) => row.stats?.disk)),
    ...heapColumns.map((column) => reading(column, (row: Row) => row.stats?.heap)),
    ...osColumns.map((column) => reading(column, (row: Row) => row.stats?.os)),
    ...processColumns.map((column) => reading(column, (row: Row) => row.stats?.process)),
    duration('uptime u', 'time since the node started', ({ stats }) => stats?.uptimeMs),
    text('node.role r role nodeRole', 'd for data, i for ingest, m for master', ({ node }) => roleLetters(node)),
    text('node.roles rs', 'all roles, by name', ({ node }) => node.roles.toSorted().join(',')),
    text('master m cluster_manager cm', '* for the elected master', (row) => (row.leads ? '*' : '-')),
    nodeColumn.name('name n'),
    ...figureColumns.map((column) => reading(column, (row: Row) => row.figures)),
  ],
  shown: 'ip heap.percent ram.percent cpu load_1m load_5m load_15m node.role master name',
  prepare(params) {
    const freshness = readFreshness(params);
    const idLength = params.boolean('full_id') ? undefined : SHORT_ID_LENGTH;

    return async (backend, call) => {
      const state = await freshState(backend, freshness, call);
      const { nodes } = await askNodes(backend, { info: true, stats: true, shards: true }, call);
      const reports = new Map(nodes.map((report) => [report.nodeId, report]));
      return [...state.nodes.values()].map((node) => {
        const report = reports.get(node.id);
        return {
          node,
          id: node.id.slice(0, idLength),
          leads: node.id === backend.view.leader?.id,
          info: report?.info,
          stats: report?.stats,
          figures: report && figuresOf(report.shards),
        };
      });
    };
  },
});
