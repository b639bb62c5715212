import type { Activity, ShardStats } from '#proto/v1/shards.js';
import { sumOf } from './quantities.js';

type Figures<Name extends string> = Record<Name, number>;
type ActivityName = {
  [Name in keyof ShardStats]-?: ShardStats[Name] extends Activity | undefined ? Name : never;
}[keyof ShardStats];

/** The sections of `_stats`, summed over any set of shard copies. */
export interface ShardFigures {
  docs: Figures<'count' | 'deleted' | 'total_size_in_bytes'>;
  store: Figures<'size_in_bytes' | 'total_data_set_size_in_bytes' | 'reserved_in_bytes'>;
  indexing: Figures<
    `${'index' | 'delete'}_${'total' | 'time_in_millis' | 'current'}` | 'index_failed' | 'noop_update_total'
  >;
  get: Figures<`${'' | 'exists_' | 'missing_'}${'total' | 'time_in_millis'}` | 'current'>;
  search: Figures<
    `${'query' | 'fetch' | 'scroll' | 'point_in_time'}_${'total' | 'time_in_millis' | 'current'}` | 'open_contexts'
  >;
  request_cache: Figures<'memory_size_in_bytes' | 'evictions' | 'hit_count' | 'miss_count'>;
  merges: Figures<'current' | 'total' | 'total_time_in_millis' | 'total_docs' | 'total_size_in_bytes'>;
  refresh: Figures<`${'' | 'external_'}${'total' | 'total_time_in_millis'}` | 'listeners'>;
  flush: Figures<'total' | 'periodic' | 'total_time_in_millis'>;
  segments: Figures<'count' | 'index_writer_memory_in_bytes'>;
  translog: Figures<`${'' | 'uncommitted_'}${'operations' | 'size_in_bytes'}`>;
  recovery: Figures<'current_as_target'>;
}

/** Monitoring tools ask for these sections by name. */
export const UNCOUNTED_SECTIONS = {
  // Pleiad has none of these things, so the zeros are true.
  warmer: { current: 0, total: 0, total_time_in_millis: 0 },
  // What search workers keep between requests, such as global ordinals, is not measured, so these hold no figure.
  query_cache: {},
};

export function figuresOf(shards: readonly ShardStats[]): ShardFigures {
  const sum = (amount: (shard: ShardStats) => number | undefined): number => sumOf(shards, (s) => amount(s) ?? 0);
  const total = (name: ActivityName): number => sum((shard) => shard[name]?.total);
  const timeMs = (name: ActivityName): number => Math.round(sum((shard) => shard[name]?.timeMs));
  const current = (name: ActivityName): number => sum((shard) => shard[name]?.current);
  const segments = shards.flatMap((shard) => shard.segments);
  const sizeBytes = sumOf(segments, (segment) => segment.sizeBytes);

  return {
    docs: {
      count: sumOf(segments, (segment) => segment.liveDocs),
      deleted: sumOf(segments, (segment) => segment.deletedDocs),
      total_size_in_bytes: sizeBytes,
    },
    store: { size_in_bytes: sizeBytes, total_data_set_size_in_bytes: sizeBytes, reserved_in_bytes: sum(bytesToCome) },
    indexing: {
      index_total: total('indexing'),
      index_time_in_millis: timeMs('indexing'),
      index_current: current('indexing'),
      index_failed: sum((shard) => shard.failedWrites),
      delete_total: total('deleting'),
      delete_time_in_millis: timeMs('deleting'),
      delete_current: current('deleting'),
      noop_update_total: sum((shard) => shard.noopUpdates),
    },
    get: {
      total: total('getsFound') + total('getsMissing'),
      time_in_millis: timeMs('getsFound') + timeMs('getsMissing'),
      exists_total: total('getsFound'),
      exists_time_in_millis: timeMs('getsFound'),
      missing_total: total('getsMissing'),
      missing_time_in_millis: timeMs('getsMissing'),
      current: current('getsFound') + current('getsMissing'),
    },
    search: {
      open_contexts: sum((shard) => shard.openSearchContexts),
      query_total: total('queries'),
      query_time_in_millis: timeMs('queries'),
      query_current: current('queries'),
      fetch_total: total('fetches'),
      fetch_time_in_millis: timeMs('fetches'),
      fetch_current: current('fetches'),
      scroll_total: total('scrolls'),
      scroll_time_in_millis: timeMs('scrolls'),
      scroll_current: current('scrolls'),
      point_in_time_total: total('pointsInTime'),
      point_in_time_time_in_millis: timeMs('pointsInTime'),
      point_in_time_current: current('pointsInTime'),
    },
    request_cache: {
      memory_size_in_bytes: sum((shard) => shard.requestCacheBytes),
      evictions: sum((shard) => shard.requestCacheEvictions),
      hit_count: sum((shard) => shard.requestCacheHits),
      miss_count: sum((shard) => shard.requestCacheMisses),
    },
    merges: {
      current: current('merges'),
      total: total('merges'),
      total_time_in_millis: timeMs('merges'),
      total_docs: sum((shard) => shard.mergedDocs),
      total_size_in_bytes: sum((shard) => shard.mergedBytes),
    },
    refresh: {
      total: total('refreshes'),
      total_time_in_millis: timeMs('refreshes'),
      // Every refresh is one that searches see.
      external_total: total('refreshes'),
      external_total_time_in_millis: timeMs('refreshes'),
      listeners: sum((shard) => shard.refreshListeners),
    },
    flush: {
      total: total('flushes'),
      periodic: sum((shard) => shard.periodicFlushes),
      total_time_in_millis: timeMs('flushes'),
    },
    segments: { count: segments.length, index_writer_memory_in_bytes: sum((shard) => shard.bufferBytes) },
    translog: {
      operations: sum((shard) => shard.translog?.operations),
      size_in_bytes: sum((shard) => shard.translog?.sizeBytes),
      uncommitted_operations: sum((shard) => shard.translog?.uncommittedOperations),
      uncommitted_size_in_bytes: sum((shard) => shard.translog?.uncommittedSizeBytes),
    },
    recovery: {
      current_as_target: shards.filter((shard) => isRecovering(shard) && shard.recovery?.type === 'PEER').length,
    },
  };
}

export function isRecovering({ recovery }: ShardStats): boolean {
  return recovery !== undefined && recovery.stage !== 'DONE';
}

function bytesToCome(shard: ShardStats): number {
  if (shard.recovery === undefined || !isRecovering(shard)) return 0;
  return shard.recovery.bytesTotal - shard.recovery.bytesReused - shard.recovery.bytesRecovered;
}
