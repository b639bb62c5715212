// Checks a request against a repository's contents, and gives the change that queues its job.
import { SnapshotJob } from '#proto/internal/snapshot_jobs.js';
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import {
  type CloneSnapshotRequest,
  type CreateSnapshotRequest,
  SnapshotInfo,
  SnapshotState,
} from '#proto/v1/snapshots.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { runningRestores } from '#shared/cluster/restores.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { PleiadError } from '#shared/errors/error.js';
import { isObject } from '#shared/json/json.js';
import { parseJson } from '#shared/json/parse.js';
import { concurrentExecution, repositoryError, snapshotError, snapshotMissing } from '#shared/repository/errors.js';
import { problemWithName, selectByName } from '#shared/repository/names.js';
import { FORMAT_VERSION } from '#shared/repository/repository.js';
import type { Contents, StateChange } from './admissions.js';
import type { SnapshotContext } from './context.js';
import { abortSnapshot, withJob } from './jobs.js';
import { isMissing } from './primaries.js';
import { selectContent } from './selection.js';

const METADATA_BYTES_MAX = 1024;

export function planSnapshot(
  { runtime, view }: SnapshotContext,
  id: string,
  request: CreateSnapshotRequest,
  contents: Contents,
): StateChange {
  const { repository, snapshot: name, partial, metadata } = request;
  checkNewSnapshot(contents, name);
  checkMetadata(metadata);
  return (state) => {
    const { indices, dataStreams } = selectContent(state, request.indices);
    for (const index of indices) checkBlocks(state, index, 'metadata_read');
    if (!partial) checkPrimaries(request, indices);
    const snapshot = SnapshotInfo.create({
      ...{ repository, name, uuid: id, state: SnapshotState.IN_PROGRESS, metadata, dataStreams },
      version: view.localNode.version,
      formatVersion: FORMAT_VERSION,
      indices: indices.map((index) => index.name),
      includeGlobalState: request.includeGlobalState ?? true,
      startTimeMs: runtime.clock.now(),
      totalShards: indices.reduce((sum, { shards }) => sum + shards.length, 0),
    });
    const wanted = new Map(indices.map((index) => [index.name, { uuid: index.uuid, shardCount: index.shards.length }]));
    return withJob(state, SnapshotJob.create({ id, repository, snapshot, take: { indices: wanted, partial } }));
  };
}

export async function planClone(
  { runtime }: SnapshotContext,
  id: string,
  request: CloneSnapshotRequest,
  contents: Contents,
): Promise<StateChange> {
  if (!request.indices?.expressions.length) throw validationFailed('indices patterns are empty');
  checkNewSnapshot(contents, request.target);
  const source = finishedSnapshot(contents, request.source);
  const manifest = await contents.repository.readManifest(source.uuid);
  const { indices, dataStreams } = selectContent(manifest.state, request.indices);
  if (indices.length === 0) {
    const problem = `No indices in the source snapshot [${source.name}] matched requested pattern [${request.indices.expressions.join()}]`;
    throw snapshotError(request.repository, request.target, problem);
  }
  const snapshot: SnapshotInfo = {
    ...source,
    ...{ name: request.target, uuid: id, state: SnapshotState.IN_PROGRESS, dataStreams },
    indices: indices.map((index) => index.name),
    startTimeMs: runtime.clock.now(),
    endTimeMs: undefined,
  };
  const job = SnapshotJob.create({ id, repository: request.repository, snapshot, clone: { sourceUuid: source.uuid } });
  return (state) => withJob(state, job);
}

/** With no names it is a cleanup. */
export function planPurge(id: string, names: readonly string[], contents: Contents): StateChange {
  const { name: repository } = contents.repository;
  checkWritable(contents);
  const doomed = selectByName([...contents.finished, ...contents.running], names, (name) => {
    throw snapshotMissing(repository, name);
  });
  const snapshotUuids = doomed.map(({ uuid }) => uuid);
  return (state) => {
    checkNotRestoring(state, snapshotUuids);
    return withJob(
      doomed.reduce(abortSnapshot, state),
      SnapshotJob.create({ id, repository, purge: { snapshotUuids } }),
    );
  };
}

export function finishedSnapshot({ repository, finished }: Contents, name: string): SnapshotInfo {
  const snapshot = finished.find((each) => each.name === name);
  if (snapshot === undefined) throw snapshotMissing(repository.name, name);
  return snapshot;
}

function checkWritable({ repository }: Contents): void {
  if (repository.isReadOnly) throw repositoryError(repository.name, 'repository is readonly', 400);
}

function checkNewSnapshot(contents: Contents, name: string): void {
  checkWritable(contents);
  const problem = problemWithNewName(contents, name);
  if (problem === undefined) return;
  const reason = `[${contents.repository.name}:${name}] Invalid snapshot name [${name}], ${problem}`;
  throw new PleiadError(400, 'invalid_snapshot_name_exception', reason);
}

function problemWithNewName({ finished, running }: Contents, name: string): string | undefined {
  if (finished.some((each) => each.name === name)) return 'snapshot with the same name already exists';
  if (running.some((each) => each.name === name)) return 'snapshot with the same name is already in-progress';
  return problemWithName(name) ?? (name === name.toLowerCase() ? undefined : 'must be lowercase');
}

function checkMetadata(json: string): void {
  const bytes = Buffer.byteLength(json);
  if (bytes > METADATA_BYTES_MAX) {
    throw validationFailed(`metadata must be smaller than ${METADATA_BYTES_MAX} bytes, but was [${bytes}]`);
  }
  if (json !== '' && !isObject(parseJson(json))) throw illegalArgument('malformed metadata, should be an object');
}

function checkPrimaries({ repository, snapshot }: CreateSnapshotRequest, indices: readonly IndexState[]): void {
  const lacking = indices.filter(({ shards }) => shards.some(isMissing)).map(({ name }) => name);
  if (lacking.length === 0) return;
  throw snapshotError(repository, snapshot, `Indices don't have primary shards [${lacking.join(', ')}]`);
}

function checkNotRestoring(state: ClusterState, snapshotUuids: readonly string[]): void {
  const origin = runningRestores(state).find(({ snapshotUuid }) => snapshotUuids.includes(snapshotUuid));
  if (origin === undefined) return;
  throw concurrentExecution(`${origin.repository}:${origin.snapshot}`, 'cannot delete snapshot during a restore');
}
