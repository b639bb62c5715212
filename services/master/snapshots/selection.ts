// Which parts of a cluster state go into a snapshot, and come out of one.
import { ClusterState, type IndexState } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import type { SnapshotInfo } from '#proto/v1/snapshots.js';
import { resolveNames } from '#shared/cluster/names/index-names.js';

/** What `include_global_state` stands for. */
const GLOBAL_PARTS = [
  'persistentSettings',
  'scripts',
  'pipelines',
  'indexTemplates',
  'componentTemplates',
  'legacyTemplates',
  'lifecyclePolicies',
] as const satisfies (keyof ClusterState)[];

export function globalStateOf(state: ClusterState): Partial<ClusterState> {
  return Object.fromEntries(GLOBAL_PARTS.map((part) => [part, state[part]]));
}

/** From a cluster's state or a manifest's. A data stream comes along if it is named, and not only its indices. */
export function selectContent(
  state: ClusterState = ClusterState.create(),
  selector: IndexSelector | undefined,
): { indices: IndexState[]; dataStreams: string[] } {
  const selected = resolveNames(state, selector, { expandWildcards: ['all'] });
  const names = new Set([...selected.values()].flat());
  return {
    indices: [...selected.keys()],
    dataStreams: [...state.dataStreams.keys()].filter((name) => names.has(name)),
  };
}

/** The state that a manifest holds. The copies of a shard mean nothing to another cluster, but its term does. */
export function storedState(state: ClusterState, snapshot: SnapshotInfo): ClusterState {
  const stored = ClusterState.create(snapshot.includeGlobalState ? globalStateOf(state) : {});
  for (const index of snapshot.indices.flatMap((name) => state.indices.get(name) ?? [])) {
    const shards = index.shards.map(({ primaryTerm }) => ({ primaryTerm, inSync: [], copies: [] }));
    stored.indices.set(index.name, { ...index, shards, origin: undefined });
  }
  for (const [name, stream] of state.dataStreams) {
    // It may have rolled over since the snapshot began.
    const indices = stream.indices.filter((index) => stored.indices.has(index));
    if (snapshot.dataStreams.includes(name) && indices.length > 0) stored.dataStreams.set(name, { ...stream, indices });
  }
  return stored;
}
