import type { ClusterState } from '#proto/internal/state.js';
import type { SegmentStats, ShardStats } from '#proto/v1/shards.js';
import { readIndexSelector } from '../../dialect/index-selector.js';
import { renderShardCounts } from '../../dialect/shard-counts.js';
import { readReportFormat } from '../../reports/report-format.js';
import { renderRoutingOf } from '../../reports/routing.js';
import { segmentName, segmentVersion } from '../../reports/segment.js';
import { perIndex, perShard } from '../../reports/shard-groups.js';
import type { Route } from '../../route.js';

export const indexSegments: Route = {
  endpoints: ['GET /_segments', 'GET /:index/_segments'],
  prepare({ params }) {
    const indices = readIndexSelector(params);
    const format = readReportFormat(params);

    return async (backend, call) => {
      const { counts, shards } = await backend.indices.stats({ indices, forbidClosed: true }, call);
      const { state } = backend.view;
      const byIndex = perIndex(shards, (copies) => ({ shards: perShard(copies, (copy) => renderCopy(copy, state)) }));
      return { json: format({ _shards: renderShardCounts(counts), indices: byIndex }) };
    };
  },
};

function renderCopy(copy: ShardStats, state: ClusterState): object {
  const { segments } = copy;
  return {
    routing: renderRoutingOf(copy, state),
    num_committed_segments: segments.filter((segment) => segment.committed).length,
    num_search_segments: segments.length,
    segments: Object.fromEntries(segments.map((segment) => [segmentName(segment), renderSegment(segment)])),
  };
}

function renderSegment(segment: SegmentStats): object {
  return {
    generation: segment.generation,
    num_docs: segment.liveDocs,
    deleted_docs: segment.deletedDocs,
    size_in_bytes: segment.sizeBytes,
    committed: segment.committed,
    // Only searchable segments are listed, and each is stored in one piece.
    search: true,
    compound: true,
    version: segmentVersion(segment),
  };
}
