import type { ClusterState } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import { checkDeletable } from '#shared/cluster/blocks.js';
import { isWildcard, resolveIndices } from '#shared/cluster/index-names.js';
import { clusterSettings } from '#shared/cluster/state.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { actionSettings } from '#shared/settings/cluster-settings.js';

const TOMBSTONES_MAX = 500;

export function deleteIndices(state: ClusterState, selector: IndexSelector | undefined): ClusterState {
  if (selector === undefined || selector.expressions.length === 0) throw validationFailed('index / indices is missing');
  if (selector.expressions.some(isWildcard) && clusterSettings(state).get(actionSettings.destructiveRequiresName)) {
    throw illegalArgument('Wildcard expressions or all indices are not allowed');
  }
  const doomed = resolveIndices(state, selector);
  if (doomed.length === 0) return state;

  const indices = new Map(state.indices);
  for (const index of doomed) {
    checkDeletable(state, index);
    indices.delete(index.name);
  }
  // However many indices go at once, the data nodes must hear of each.
  const tombstones = [...state.deletedIndices, ...doomed.map(({ uuid }) => uuid)];
  return { ...state, indices, deletedIndices: tombstones.slice(-Math.max(TOMBSTONES_MAX, doomed.length)) };
}
