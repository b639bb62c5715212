// Aliases and data streams: the names that stand for several indices. They share one namespace with indices.
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { illegalArgument } from '../../errors/common.js';

export interface IndexGroup {
  readonly kind: 'alias' | 'data_stream';
  readonly name: string;
  /** An alias's by name, and a data stream's by age. */
  readonly indices: readonly IndexState[];
  readonly writeIndex: IndexState | undefined;
  readonly hidden: boolean;
}

interface Lookup {
  readonly dataStreams: ClusterState['dataStreams'];
  readonly groups: ReadonlyMap<string, IndexGroup>;
}

const lookups = new WeakMap<ClusterState['indices'], Lookup>();

/** By name. Worked out once for all the states that have the same indices and data streams. */
export function indexGroups({ indices, dataStreams }: ClusterState): ReadonlyMap<string, IndexGroup> {
  let lookup = lookups.get(indices);
  if (lookup?.dataStreams !== dataStreams) {
    const groups = [...aliasesOf(indices), ...streamsOf(indices, dataStreams)];
    lookup = { dataStreams, groups: new Map(groups.map((group) => [group.name, group])) };
    lookups.set(indices, lookup);
  }
  return lookup.groups;
}

export function isNameTaken(state: ClusterState, name: string): boolean {
  return state.indices.has(name) || indexGroups(state).has(name);
}

/** The index that a write to `name` goes to. Undefined if nothing has that name. */
export function writeIndexOf(state: ClusterState, name: string): IndexState | undefined {
  const index = state.indices.get(name);
  if (index !== undefined) return index;
  const group = indexGroups(state).get(name);
  if (group === undefined || group.writeIndex !== undefined) return group?.writeIndex;
  throw illegalArgument(
    `no write index is defined for alias [${name}]. The write index may be explicitly disabled using ` +
      'is_write_index=false or the alias points to multiple indices without one being designated as a write index',
  );
}

/** The data stream that the index is part of, if any. */
export function dataStreamOf(state: ClusterState, indexName: string): IndexGroup | undefined {
  for (const [name, stream] of state.dataStreams) {
    if (stream.indices.includes(indexName)) return indexGroups(state).get(name);
  }
  return undefined;
}

/** The names that lead to an index besides its own. */
export function groupNamesOf(state: ClusterState, indexName: string): string[] {
  const stream = dataStreamOf(state, indexName);
  return stream === undefined ? [...(state.indices.get(indexName)?.aliases.keys() ?? [])] : [stream.name];
}

function aliasesOf(indices: ClusterState['indices']): IndexGroup[] {
  const members = new Map<string, IndexState[]>();
  for (const index of indices.values()) {
    for (const name of index.aliases.keys()) {
      const known = members.get(name);
      if (known === undefined) members.set(name, [index]);
      else known.push(index);
    }
  }
  return [...members].map(([name, aliased]) => aliasOver(name, aliased));
}

function aliasOver(name: string, indices: IndexState[]): IndexGroup {
  // The only index of an alias takes its writes, unless it is said not to.
  const takesWrites = (index: IndexState): boolean => index.aliases.get(name)?.isWriteIndex ?? indices.length === 1;
  indices.sort((a, b) => (a.name < b.name ? -1 : 1));
  const hidden = indices[0].aliases.get(name)?.isHidden === true;
  return { kind: 'alias', name, indices, writeIndex: indices.find(takesWrites), hidden };
}

function streamsOf(indices: ClusterState['indices'], dataStreams: ClusterState['dataStreams']): IndexGroup[] {
  return [...dataStreams].map(([name, stream]) => {
    const backing = stream.indices.flatMap((indexName) => indices.get(indexName) ?? []);
    return { kind: 'data_stream', name, indices: backing, writeIndex: backing.at(-1), hidden: stream.hidden };
  });
}
