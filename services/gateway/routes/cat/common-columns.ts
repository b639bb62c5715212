import type { Node } from '#proto/internal/state.js';
import { ipOf } from '#shared/cluster/node-selector.js';
import { portOf } from '../../reports/node.js';
import { formatInstant } from '../../reports/quantities.js';
import type { ShardFigures } from '../../reports/shard-figures.js';
import { bytes, count, duration, text, type Column } from './column.js';

type Timed = { readonly nowMs: number };
type OnNode = { readonly node: Node | undefined };
type OfShard = { readonly index: string; readonly shard: number };

export const timeColumns: Column<Timed>[] = [
  text('epoch t time', 'seconds since 1970', ({ nowMs }) => Math.floor(nowMs / 1000)),
  text('timestamp ts hms hhmmss', 'time of day, in UTC', ({ nowMs }) => formatInstant(nowMs).slice(11, 19)),
];

export const shardColumns: Column<OfShard>[] = [
  text('index i idx', 'index name', ({ index }) => index),
  text('shard s sh', 'shard number', ({ shard }) => shard),
];

export function primaryColumn<Row>(isPrimary: (row: Row) => boolean): Column<Row> {
  return text('prirep p pr primaryOrReplica', 'p for a primary, r for a replica', (row) =>
    isPrimary(row) ? 'p' : 'r',
  );
}

/** Tables differ in the names and aliases that they give these. */
export const nodeColumn = {
  id: (names: string): Column<OnNode> => text(names, 'node id', ({ node }) => node?.id),
  name: (names: string): Column<OnNode> => text(names, 'node name', ({ node }) => node?.name),
  host: (names: string): Column<OnNode> => text(names, 'host name', ({ node }) => node?.host),
  ip: (names: string): Column<OnNode> => text(names, 'IP address', ({ node }) => node && ipOf(node)),
  port: (names: string): Column<OnNode> => text(names, 'transport port', ({ node }) => node && portOf(node)),
};

/** Of any set of shard copies: one copy, an index or a node. */
export const figureColumns: Column<ShardFigures>[] = [
  count('flush.total ft flushTotal', 'flushes', (f) => f.flush.total),
  duration('flush.total_time ftt flushTotalTime', 'time spent flushing', (f) => f.flush.total_time_in_millis),
  count('get.current gc getCurrent', 'gets under way', (f) => f.get.current),
  duration('get.time gti getTime', 'time spent on gets', (f) => f.get.time_in_millis),
  count('get.total gto getTotal', 'gets', (f) => f.get.total),
  duration('get.exists_time geti getExistsTime', 'time spent on gets that found', (f) => f.get.exists_time_in_millis),
  count('get.exists_total geto getExistsTotal', 'gets that found a document', (f) => f.get.exists_total),
  duration('get.missing_time gmti getMissingTime', 'time spent on other gets', (f) => f.get.missing_time_in_millis),
  count('get.missing_total gmto getMissingTotal', 'gets that found no document', (f) => f.get.missing_total),
  count('indexing.delete_current idc indexingDeleteCurrent', 'deletes under way', (f) => f.indexing.delete_current),
  duration('indexing.delete_time idti indexingDeleteTime', 'time deleting', (f) => f.indexing.delete_time_in_millis),
  count('indexing.delete_total idto indexingDeleteTotal', 'deletes', (f) => f.indexing.delete_total),
  count('indexing.index_current iic indexingIndexCurrent', 'writes under way', (f) => f.indexing.index_current),
  duration('indexing.index_time iiti indexingIndexTime', 'time spent indexing', (f) => f.indexing.index_time_in_millis),
  count('indexing.index_total iito indexingIndexTotal', 'documents indexed', (f) => f.indexing.index_total),
  count('indexing.index_failed iif indexingIndexFailed', 'writes that failed', (f) => f.indexing.index_failed),
  count('merges.current mc mergesCurrent', 'merges under way', (f) => f.merges.current),
  count('merges.total mt mergesTotal', 'merges', (f) => f.merges.total),
  count('merges.total_docs mtd mergesTotalDocs', 'documents merged', (f) => f.merges.total_docs),
  bytes('merges.total_size mts mergesTotalSize', 'bytes merged', (f) => f.merges.total_size_in_bytes),
  duration('merges.total_time mtt mergesTotalTime', 'time spent merging', (f) => f.merges.total_time_in_millis),
  count('refresh.total rto refreshTotal', 'refreshes', (f) => f.refresh.total),
  duration('refresh.time rti refreshTime', 'time spent refreshing', (f) => f.refresh.total_time_in_millis),
  count('refresh.listeners rli refreshListeners', 'writes that wait for a refresh', (f) => f.refresh.listeners),
  count('search.fetch_current sfc searchFetchCurrent', 'fetch phases under way', (f) => f.search.fetch_current),
  duration('search.fetch_time sfti searchFetchTime', 'time spent fetching', (f) => f.search.fetch_time_in_millis),
  count('search.fetch_total sfto searchFetchTotal', 'fetch phases', (f) => f.search.fetch_total),
  count('search.open_contexts so searchOpenContexts', 'open search contexts', (f) => f.search.open_contexts),
  count('search.query_current sqc searchQueryCurrent', 'query phases under way', (f) => f.search.query_current),
  duration('search.query_time sqti searchQueryTime', 'time spent querying', (f) => f.search.query_time_in_millis),
  count('search.query_total sqto searchQueryTotal', 'query phases', (f) => f.search.query_total),
  count('segments.count sc segmentsCount', 'segments', (f) => f.segments.count),
  bytes(
    'segments.index_writer_memory siwm segmentsIndexWriterMemory',
    'writes that are not searchable yet',
    (f) => f.segments.index_writer_memory_in_bytes,
  ),
];
