import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import type { DataStream } from '#proto/v1/names.js';
import { checkDeletable } from '#shared/cluster/blocks.js';
import { isWildcard, resolveIndices } from '#shared/cluster/names/index-names.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { illegalArgument, indexNotFound, validationFailed } from '#shared/errors/common.js';
import { actionSettings } from '#shared/settings/cluster-settings.js';
import { checkNotSnapshotting } from '../snapshots/in-use.js';

const TOMBSTONES_MAX = 500;

/** An index goes only if it is selected by its own name, and never by its alias's or its data stream's. */
export function deleteIndices(state: ClusterState, selector: IndexSelector | undefined): ClusterState {
  checkDestructive(state, selector);
  if (!selector.ignoreUnavailable) selector.expressions.forEach((name) => refuseDataStream(state, name));
  const doomed = resolveIndices(state, selector, {
    expandWildcards: ['open', 'closed'],
    ignores: ['alias', 'data_stream'],
  });
  return removeIndices(state, doomed);
}

/** Takes them out of their data streams too. */
export function removeIndices(state: ClusterState, doomed: readonly IndexState[]): ClusterState {
  if (doomed.length === 0) return state;
  const indices = new Map(state.indices);
  for (const index of doomed) {
    checkDeletable(state, index);
    checkNotSnapshotting(state, index);
    indices.delete(index.name);
  }
  const dataStreams = new Map([...state.dataStreams].map(([name, stream]) => [name, pruned(name, stream, indices)]));
  // However many indices go at once, the data nodes must hear of each.
  const tombstones = [...state.deletedIndices, ...doomed.map(({ uuid }) => uuid)];
  return { ...state, indices, dataStreams, deletedIndices: tombstones.slice(-Math.max(TOMBSTONES_MAX, doomed.length)) };
}

export function checkDestructive(
  state: ClusterState,
  selector: IndexSelector | undefined,
): asserts selector is IndexSelector {
  if (selector === undefined || selector.expressions.length === 0) throw validationFailed('index / indices is missing');
  if (selector.expressions.some(isWildcard) && clusterSettings(state).get(actionSettings.destructiveRequiresName)) {
    throw illegalArgument('Wildcard expressions or all indices are not allowed');
  }
}

function refuseDataStream({ dataStreams }: ClusterState, name: string): void {
  if (!dataStreams.has(name)) return;
  throw indexNotFound(name, `no such index [${name}]: it is a data stream, which the data stream API deletes`);
}

function pruned(name: string, stream: DataStream, remaining: ClusterState['indices']): DataStream {
  const indices = stream.indices.filter((index) => remaining.has(index));
  if (indices.length === stream.indices.length) return stream;
  const writeIndex = stream.indices.at(-1);
  if (indices.at(-1) === writeIndex) return { ...stream, indices };
  throw illegalArgument(`index [${writeIndex}] is the write index for data stream [${name}] and cannot be deleted`);
}
