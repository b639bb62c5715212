// Of each copy, since a sum over a node's copies would fall when one moves away, and a counter must not.
import type { Activity, SegmentStats, ShardStats } from '#proto/v1/shards.js';
import { sumOf } from '../quantities.js';
import { counter, gauge, type Metric, type Sample, seconds } from './exposition.js';

const OPERATIONS = Object.entries({
  query: 'queries',
  fetch: 'fetches',
  get_found: 'getsFound',
  get_missing: 'getsMissing',
  index: 'indexing',
  delete: 'deleting',
  refresh: 'refreshes',
  flush: 'flushes',
  merge: 'merges',
} as const);

export const SHARD_METRICS: readonly Metric<ShardStats>[] = [
  gauge('shard_documents', 'Searchable documents.', overSegments('liveDocs')),
  gauge('shard_deleted_documents', 'Deleted documents that are not merged away.', overSegments('deletedDocs')),
  gauge('shard_store_bytes', 'The size of the segments.', overSegments('sizeBytes')),
  gauge('shard_segments', 'Segments.', ({ segments }) => segments.length),
  gauge('shard_translog_bytes', 'The size of the translog.', ({ translog }) => translog?.sizeBytes),
  gauge('shard_open_search_contexts', 'Snapshots held for searches.', (copy) => copy.openSearchContexts),
  counter(
    'shard_operations_total',
    'Operations done, by kind.',
    perOperation(({ total }) => total),
  ),
  counter(
    'shard_operation_seconds_total',
    'The time that they took.',
    perOperation(({ timeMs }) => seconds(timeMs)),
  ),
  counter('shard_failed_writes_total', 'Documents that were refused.', (copy) => copy.failedWrites),
  counter('shard_request_cache_hits_total', 'Queries answered from the cache.', (copy) => copy.requestCacheHits),
  counter('shard_request_cache_misses_total', 'Queries not found in the cache.', (copy) => copy.requestCacheMisses),
];

function overSegments(
  figure: keyof Pick<SegmentStats, 'liveDocs' | 'deletedDocs' | 'sizeBytes'>,
): (copy: ShardStats) => number {
  return ({ segments }) => sumOf(segments, (segment) => segment[figure]);
}

function perOperation(read: (activity: Activity) => number | undefined): (copy: ShardStats) => Sample[] {
  return (copy) =>
    OPERATIONS.map(([operation, field]) => ({ labels: { operation }, value: copy[field] && read(copy[field]) }));
}
