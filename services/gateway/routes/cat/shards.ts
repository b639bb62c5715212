import { CopyState, RecoverySource, type Node, type UnassignedInfo } from '#proto/internal/state.js';
import type { ShardStats } from '#proto/v1/shards.js';
import { ipOf } from '#shared/cluster/node-selector.js';
import { isRelocationTarget } from '#shared/cluster/shards.js';
import { formatInstant } from '../../reports/quantities.js';
import { copiesOf, type PlacedCopy } from '../../reports/routing.js';
import { figuresOf, type ShardFigures } from '../../reports/shard-figures.js';
import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { expandingTo, readIndexSelector } from '../../dialect/index-selector.js';
import { bytes, count, duration, reading, text, type Column } from './column.js';
import { figureColumns, nodeColumn, primaryColumn, shardColumns } from './common-columns.js';
import { tableRoute } from './table.js';

interface Row extends PlacedCopy {
  readonly node: Node | undefined;
  /** The node that the copy is moving to. */
  readonly target: Node | undefined;
  readonly stats: ShardStats | undefined;
  readonly figures: ShardFigures | undefined;
}

const unassignedColumns: Column<UnassignedInfo>[] = [
  text('unassigned.reason ur', 'why the copy became unassigned', (info) => info.reason),
  text('unassigned.at ua', 'when it did', (info) => formatInstant(info.atMs)),
  duration('unassigned.for uf', 'how long ago that was', (info) => Math.max(0, Date.now() - info.atMs)),
  text('unassigned.details ud', 'more about why', (info) => info.details || undefined),
];

function describeNode({ node, target }: Row): string | undefined {
  return node && target ? `${node.name} -> ${ipOf(target)} ${target.id} ${target.name}` : node?.name;
}

const keyOf = (index: string, shard: number, nodeId: string): string => `${index}/${shard}/${nodeId}`;

export const catShards = tableRoute<Row>({
  endpoints: ['GET /_cat/shards', 'GET /_cat/shards/:index'],
  columns: [
    ...shardColumns,
    primaryColumn(({ copy }) => copy.primary),
    text('state st', 'state of the copy', ({ copy }) => CopyState[copy.state]),
    count('docs d dc', 'searchable documents', ({ figures }) => figures?.docs.count),
    bytes('store sto', 'size of the segments', ({ figures }) => figures?.store.size_in_bytes),
    nodeColumn.ip('ip'),
    nodeColumn.id('id'),
    text('node n', 'node name, and the node that the copy is moving to', describeNode),
    ...unassignedColumns.map((column) => reading(column, (row: Row) => row.copy.unassigned)),
    text('recoverysource.type rs', 'where the copy will get its data', ({ copy }) =>
      copy.recoverySource ? RecoverySource[copy.recoverySource].toLowerCase() : undefined,
    ),
    ...figureColumns.map((column) => reading(column, (row: Row) => row.figures)),
    count('seq_no.max sqm maxSeqNo', 'highest sequence number', ({ stats }) => stats?.maxSeqNo),
    count('seq_no.local_checkpoint sql localCheckpoint', 'local checkpoint', ({ stats }) => stats?.localCheckpoint),
    count('seq_no.global_checkpoint sqg globalCheckpoint', 'global checkpoint', ({ stats }) => stats?.globalCheckpoint),
    count('docs.deleted dd docsDeleted', 'deleted documents not merged away', ({ figures }) => figures?.docs.deleted),
  ],
  shown: 'index shard prirep state docs store ip node',
  prepare(params) {
    const indices = expandingTo(['all'], readIndexSelector(params));
    const freshness = readFreshness(params);

    return async (backend, call) => {
      const state = await freshState(backend, freshness, call);
      const response = await backend.indices.stats({ indices }, call);
      const reported = new Map(response.shards.map((stats) => [keyOf(stats.index, stats.shard, stats.nodeId), stats]));
      const copies = copiesOf(response.indices.flatMap((name) => state.indices.get(name) ?? []));

      return copies
        .filter(({ copy }) => !isRelocationTarget(copy))
        .map((placed) => {
          const { nodeId, relocatingNodeId } = placed.copy;
          const stats = reported.get(keyOf(placed.index, placed.shard, nodeId));
          const [node, target] = [state.nodes.get(nodeId), state.nodes.get(relocatingNodeId)];
          return { ...placed, node, target, stats, figures: stats && figuresOf([stats]) };
        });
    };
  },
});
