import type { Node } from '#proto/internal/state.js';
import type { SegmentStats } from '#proto/v1/shards.js';
import { segmentName, segmentVersion } from '../../reports/segment.js';
import { freshState, readFreshness } from '../../dialect/leader-params.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { bytes, count, text } from './column.js';
import { nodeColumn, primaryColumn, shardColumns } from './common-columns.js';
import { tableRoute } from './table.js';

interface Row extends SegmentStats {
  readonly index: string;
  readonly shard: number;
  readonly primary: boolean;
  readonly node: Node | undefined;
}

export const catSegments = tableRoute<Row>({
  endpoints: ['GET /_cat/segments', 'GET /_cat/segments/:index'],
  columns: [
    ...shardColumns,
    primaryColumn((row) => row.primary),
    nodeColumn.ip('ip'),
    nodeColumn.id('id'),
    text('segment seg', 'segment name', segmentName),
    count('generation g gen', 'higher for a later segment', (row) => row.generation),
    count('docs.count dc docsCount', 'live documents', (row) => row.liveDocs),
    count('docs.deleted dd docsDeleted', 'deleted documents', (row) => row.deletedDocs),
    bytes('size si', 'size of the segment', (row) => row.sizeBytes),
    count('size.memory sm sizeMemory', 'always 0: segments are read through the page cache', () => 0),
    text('committed ic isCommitted', 'whether a flush has made it durable', (row) => String(row.committed)),
    text('searchable is isSearchable', 'always true: only searchable segments are listed', () => 'true'),
    text('version v ver', 'format version', segmentVersion),
    text('compound ico isCompound', 'always true: a segment is stored in one piece', () => 'true'),
  ],
  shown: 'index shard prirep ip segment generation docs.* size size.memory committed searchable version compound',
  prepare(params) {
    const indices = readIndexSelector(params);
    const freshness = readFreshness(params);

    return async (backend, call) => {
      const { nodes } = await freshState(backend, freshness, call);
      const { shards } = await backend.indices.stats({ indices, forbidClosed: true }, call);
      return shards.flatMap(({ index, shard, primary, nodeId, segments }) =>
        segments.map((segment) => ({ ...segment, index, shard, primary, node: nodes.get(nodeId) })),
      );
    };
  },
});
