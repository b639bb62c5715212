import type { Node } from '#proto/internal/state.js';
import type { DiskStats } from '#proto/v1/nodes.js';
import { percentOf } from '../../reports/quantities.js';
import { copiesOf } from '../../reports/routing.js';
import { figuresOf } from '../../reports/shard-figures.js';
import { groupBy } from '../../reports/shard-groups.js';
import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { askNodes } from '../../reports/node-reports.js';
import { bytes, count, text } from './column.js';
import { nodeColumn } from './common-columns.js';
import { tableRoute } from './table.js';

/** A data node or, with no node, the copies that have none. */
interface Row {
  readonly node: Node | undefined;
  readonly shards: number;
  readonly indicesBytes?: number;
  readonly disk?: DiskStats;
}

const usedBytes = (disk: DiskStats): number => disk.totalBytes - disk.availableBytes;

export const catAllocation = tableRoute<Row>({
  endpoints: ['GET /_cat/allocation', 'GET /_cat/allocation/:node_id'],
  columns: [
    count('shards s', 'shard copies on the node', (row) => row.shards),
    bytes('disk.indices di diskIndices', 'size of those copies', (row) => row.indicesBytes),
    bytes('disk.used du diskUsed', 'disk space in use, by anything', ({ disk }) => disk && usedBytes(disk)),
    bytes('disk.avail da diskAvail', 'disk space available', ({ disk }) => disk?.availableBytes),
    bytes('disk.total dt diskTotal', 'disk space in all', ({ disk }) => disk?.totalBytes),
    count(
      'disk.percent dp diskPercent',
      'percentage of disk space in use',
      ({ disk }) => disk && Math.floor(percentOf(usedBytes(disk), disk.totalBytes)),
    ),
    nodeColumn.host('host h'),
    nodeColumn.ip('ip'),
    text('node n', 'node name', ({ node }) => node?.name ?? 'UNASSIGNED'),
  ],
  prepare(params) {
    const freshness = readFreshness(params);
    const nodes = params.list('node_id') ?? ['data:true'];

    return async (backend, call) => {
      const state = await freshState(backend, freshness, call);
      const reports = await askNodes(backend, { nodes, stats: true, shards: true }, call);
      const copies = groupBy(copiesOf(state.indices.values()), ({ copy }) => copy.nodeId);
      const rows = reports.nodes.map<Row>(({ node, stats, shards }) => ({
        node,
        shards: copies.get(node.id)?.length ?? 0,
        indicesBytes: figuresOf(shards).store.size_in_bytes,
        disk: stats?.disk,
      }));
      const unassigned = copies.get('');
      return unassigned === undefined ? rows : [...rows, { node: undefined, shards: unassigned.length }];
    };
  },
});
