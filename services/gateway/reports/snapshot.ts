import { STATUS_CODES } from 'node:http';
import type { ShardFailure } from '#proto/v1/common.js';
import {
  ShardSnapshotStage,
  type ShardSnapshotStatus,
  SnapshotInfo,
  SnapshotState,
  type SnapshotStatus,
} from '#proto/v1/snapshots.js';
import { parseJson } from '#shared/json/parse.js';
import { formatInstant, sumOf } from './quantities.js';
import { groupBy } from './shard-groups.js';

export function durationMsOf({ startTimeMs, endTimeMs = Date.now() }: SnapshotInfo): number {
  return Math.max(0, endTimeMs - startTimeMs);
}

export function renderSnapshotBriefly({ name, uuid, repository, indices, dataStreams, state }: SnapshotInfo): object {
  return { snapshot: name, uuid, repository, indices, data_streams: dataStreams, state: SnapshotState[state] };
}

export function renderSnapshot(snapshot: SnapshotInfo): object {
  const { startTimeMs, endTimeMs, failures } = snapshot;
  return {
    ...renderSnapshotBriefly(snapshot),
    version_id: snapshot.formatVersion,
    version: snapshot.version,
    include_global_state: snapshot.includeGlobalState,
    metadata: snapshot.metadata === '' ? undefined : parseJson(snapshot.metadata),
    start_time: formatInstant(startTimeMs),
    start_time_in_millis: startTimeMs,
    end_time: endTimeMs === undefined ? undefined : formatInstant(endTimeMs),
    end_time_in_millis: endTimeMs,
    duration_in_millis: durationMsOf(snapshot),
    failures: failures.map(renderShardFailure),
    shards: { total: snapshot.totalShards, failed: failures.length, successful: snapshot.successfulShards },
    feature_states: [],
  };
}

export function renderStatus({ snapshot = SnapshotInfo.create(), shards }: SnapshotStatus): object {
  const { name, repository, uuid, state } = snapshot;
  const indices = [...groupBy(shards, ({ index }) => index)].map(([index, own]) => [index, renderIndex(own)]);
  return {
    snapshot: name,
    repository,
    uuid,
    state: state === SnapshotState.IN_PROGRESS ? 'STARTED' : SnapshotState[state],
    include_global_state: snapshot.includeGlobalState,
    shards_stats: countStages(shards),
    stats: {
      ...renderStats(shards),
      start_time_in_millis: snapshot.startTimeMs,
      time_in_millis: durationMsOf(snapshot),
    },
    indices: Object.fromEntries(indices),
  };
}

function renderShardFailure({ index, shard, node, reason }: ShardFailure): object {
  const status = STATUS_CODES[reason?.status ?? 500]?.toUpperCase().replaceAll(' ', '_');
  return { index, index_uuid: index, shard_id: shard, reason: reason?.reason, node_id: node || undefined, status };
}

function renderIndex(shards: readonly ShardSnapshotStatus[]): object {
  const byNumber = shards.map((shard) => [
    shard.shard,
    {
      stage: ShardSnapshotStage[shard.stage],
      stats: renderStats([shard]),
      node: shard.nodeId || undefined,
      reason: shard.failure?.reason,
    },
  ]);
  return { shards_stats: countStages(shards), stats: renderStats(shards), shards: Object.fromEntries(byNumber) };
}

function countStages(shards: readonly ShardSnapshotStatus[]): object {
  const count = (wanted: ShardSnapshotStage): number => shards.filter(({ stage }) => stage === wanted).length;
  const { INIT, STARTED, DONE, FAILURE } = ShardSnapshotStage;
  const stages = { initializing: count(INIT), started: count(STARTED), finalizing: 0, done: count(DONE) };
  return { ...stages, failed: count(FAILURE), total: shards.length };
}

function renderStats(shards: readonly ShardSnapshotStatus[]): object {
  const amounts = (kind: 'incremental' | 'processed' | 'total'): object => ({
    file_count: sumOf(shards, (shard) => shard[`${kind}Files`]),
    size_in_bytes: sumOf(shards, (shard) => shard[`${kind}Bytes`]),
  });
  const begun = shards.filter(({ startTimeMs }) => startTimeMs > 0);
  const startMs = begun.length === 0 ? 0 : Math.min(...begun.map(({ startTimeMs }) => startTimeMs));
  const endMs = Math.max(0, ...begun.map(({ startTimeMs, timeMs }) => startTimeMs + timeMs));
  return {
    incremental: amounts('incremental'),
    processed: shards.every(({ stage }) => stage === ShardSnapshotStage.DONE) ? undefined : amounts('processed'),
    total: amounts('total'),
    start_time_in_millis: startMs,
    time_in_millis: endMs - startMs,
  };
}
