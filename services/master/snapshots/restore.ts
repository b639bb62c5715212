// A restore is one change of the cluster state: it adds indices whose primaries start from a snapshot.
import type { ShardSnapshot } from '#proto/internal/snapshot_jobs.js';
import { ClusterState, type IndexState } from '#proto/internal/state.js';
import type { DataStream } from '#proto/v1/names.js';
import type { RestoreSnapshotRequest } from '#proto/v1/snapshots.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { indexGroups } from '#shared/cluster/names/index-groups.js';
import { validateIndexName } from '#shared/cluster/names/index-names.js';
import { withIndex } from '#shared/cluster/state.js';
import { hasType, type PleiadError } from '#shared/errors/error.js';
import { restoreError } from '#shared/repository/errors.js';
import { withAliases } from '../metadata/aliases.js';
import { removeIndices } from '../metadata/delete-index.js';
import { checkShardLimit, countCopies } from '../metadata/shard-limit.js';
import type { Contents, StateChange } from './admissions.js';
import type { SnapshotContext } from './context.js';
import { type Rename, renameBackingIndex, renamingOf } from './renaming.js';
import { restoredIndex } from './restored-index.js';
import { globalStateOf, selectContent } from './selection.js';

type Refuse = (problem: string) => PleiadError;

export async function planRestore(
  { runtime }: SnapshotContext,
  restoreId: string,
  request: RestoreSnapshotRequest,
  contents: Contents,
): Promise<StateChange> {
  const { repository, snapshot: name } = request;
  const refuse: Refuse = (problem) => restoreError(repository, name, problem);
  const snapshot = contents.finished.find((each) => each.name === name);
  if (snapshot === undefined) throw refuse('snapshot does not exist');
  if (request.includeGlobalState && !snapshot.includeGlobalState) {
    throw refuse('cannot restore global state since the snapshot was created without global state');
  }
  const manifest = await contents.repository.readManifest(snapshot.uuid).catch((error: unknown) => {
    throw hasType(error, 'corrupt_index_exception') ? refuse(error.message) : error;
  });
  const stored = manifest.state ?? ClusterState.create();
  const { indices, dataStreams } = selectContent(stored, request.indices);
  const rename = await renamingOf(request);
  const streams = new Map([...stored.dataStreams].filter(([stream]) => dataStreams.includes(stream)));
  const backing = new Set([...streams.values()].flatMap((stream) => stream.indices));

  const restored = new Map<string, { source: IndexState; index: IndexState }>();
  for (const source of indices) {
    const target = backing.has(source.name) ? renameBackingIndex(rename, source.name) : rename(source.name);
    const rival = restored.get(target)?.source.name;
    if (rival !== undefined)
      throw refuse(`indices [${source.name}] and [${rival}] are renamed into the same index [${target}]`);
    const commits = commitsOf(source, manifest.shards);
    if (commits.includes('') && !request.partial)
      throw refuse(`index [${source.name}] wasn't fully snapshotted - cannot restore`);
    const origin = { restoreId, repository, snapshot: name, snapshotUuid: snapshot.uuid, index: source.name, commits };
    const identity = { name: target, uuid: runtime.random.uuid(), origin, nowMs: runtime.clock.now() };
    restored.set(target, { source, index: restoredIndex(source, request, identity) });
  }

  return (state) => {
    checkBlocks(state, undefined, 'metadata_write');
    let next = request.includeGlobalState ? { ...state, ...globalStateOf(stored) } : state;
    for (const { source, index } of restored.values()) {
      next = withRestoredIndex(next, index, request.includeAliases === false ? new Map() : source.aliases, refuse);
    }
    for (const [streamName, stream] of streams) next = withRestoredStream(next, streamName, stream, rename, refuse);
    return next;
  };
}

function commitsOf(index: IndexState, shards: readonly ShardSnapshot[]): string[] {
  const commits = index.shards.map(() => '');
  for (const { status, commit } of shards) if (status?.index === index.name) commits[status.shard] = commit;
  return commits;
}

/** It replaces a closed index of its name, and takes over that one's aliases. */
function withRestoredIndex(
  state: ClusterState,
  index: IndexState,
  aliases: IndexState['aliases'],
  refuse: Refuse,
): ClusterState {
  const { name } = index;
  validateIndexName(name);
  const existing = state.indices.get(name);
  if (existing?.closed === false) {
    throw refuse(
      `cannot restore index [${name}] because an open index with same name already exists in the cluster. Either close ` +
        'or delete the existing index or restore the index under a different name by providing a rename pattern and replacement name',
    );
  }
  if (indexGroups(state).has(name))
    throw refuse(`cannot restore index [${name}] because an alias or data stream has that name`);
  // A backing index keeps its place in its data stream.
  const cleared = removeIndices({ ...state, dataStreams: new Map() }, existing === undefined ? [] : [existing]);
  checkShardLimit(cleared, countCopies([index]));
  const restored = withIndex({ ...cleared, dataStreams: state.dataStreams }, index);
  return withAliases(restored, name, new Map([...(existing?.aliases ?? []), ...aliases]));
}

/** A data stream that exists keeps its indices, and gains the others as its oldest. */
function withRestoredStream(
  state: ClusterState,
  storedName: string,
  stored: DataStream,
  rename: Rename,
  refuse: Refuse,
): ClusterState {
  const name = rename(storedName);
  validateIndexName(name);
  if (state.indices.has(name) || indexGroups(state).get(name)?.kind === 'alias') {
    throw refuse(`cannot restore data stream [${name}] because an index or alias has that name`);
  }
  const existing = state.dataStreams.get(name);
  const gained = stored.indices
    .map((index) => renameBackingIndex(rename, index))
    .filter((index) => !existing?.indices.includes(index));
  const indices = [...gained, ...(existing?.indices ?? [])];
  const generation = Math.max(stored.generation, existing?.generation ?? 0);
  return { ...state, dataStreams: new Map(state.dataStreams).set(name, { ...stored, indices, generation }) };
}
