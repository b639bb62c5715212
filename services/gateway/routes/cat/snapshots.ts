import { type Repository, type SnapshotInfo, SnapshotState } from '#proto/v1/snapshots.js';
import { readFreshness } from '../../dialect/leader-params.js';
import { formatInstant } from '../../reports/quantities.js';
import { durationMsOf } from '../../reports/snapshot.js';
import { readSnapshotSelector } from '../snapshots/listings.js';
import { count, duration, figure, text } from './column.js';
import { tableRoute } from './table.js';

const secondsOf = (epochMs = 0): number => Math.floor(epochMs / 1000);
const timeOfDay = (epochMs = 0): string => formatInstant(epochMs).slice(11, 19);

export const catRepositories = tableRoute<Repository>({
  endpoints: ['GET /_cat/repositories'],
  columns: [
    text('id repoId', 'name of the repository', ({ name }) => name),
    figure('type t', 'fs or s3', ({ type }) => type),
  ],
  prepare(params) {
    const request = { names: [], freshness: readFreshness(params) };
    return async (backend, call) => (await backend.snapshots.getRepositories(request, call)).repositories;
  },
});

export const catSnapshots = tableRoute<SnapshotInfo>({
  endpoints: ['GET /_cat/snapshots', 'GET /_cat/snapshots/:repository'],
  columns: [
    text('id snapshot', 'name of the snapshot', ({ name }) => name),
    figure('status s', 'IN_PROGRESS, SUCCESS or PARTIAL', ({ state }) => SnapshotState[state]),
    text('start_epoch ste startEpoch', 'when it began, in seconds since 1970', (row) => secondsOf(row.startTimeMs)),
    text('start_time sti startTime', 'when it began, as HH:MM:SS', (row) => timeOfDay(row.startTimeMs)),
    text('end_epoch ete endEpoch', 'when it ended, in seconds since 1970', (row) => secondsOf(row.endTimeMs)),
    text('end_time eti endTime', 'when it ended, as HH:MM:SS', (row) => timeOfDay(row.endTimeMs)),
    duration('duration dur', 'how long it took', durationMsOf),
    count('indices i', 'indices in it', ({ indices }) => indices.length),
    count('successful_shards ss', 'shards that it has', ({ successfulShards }) => successfulShards),
    count('failed_shards fs', 'shards that it lacks', ({ failures }) => failures.length),
    count('total_shards ts', 'shards that it was to have', ({ totalShards }) => totalShards),
    text('reason r', 'why the first failed shard failed', ({ failures }) => failures[0]?.reason?.reason),
  ],
  shown:
    'id status start_epoch start_time end_epoch end_time duration indices successful_shards failed_shards total_shards',
  prepare(params) {
    const request = readSnapshotSelector(params, ['*']);
    return async (backend, call) => (await backend.snapshots.getSnapshots(request, call)).snapshots;
  },
});
