import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { illegalArgument } from '../errors/common.js';
import { indexGroups } from './names/index-groups.js';

/** The index that a rollover of `target` would replace. */
export function writeIndexToRoll(state: ClusterState, target: string): IndexState {
  if (state.indices.has(target)) {
    throw illegalArgument('rollover target is a [concrete index] but one of [alias,data_stream] was expected');
  }
  const group = indexGroups(state).get(target);
  if (group === undefined) throw illegalArgument(`rollover target [${target}] does not exist`);
  if (group.writeIndex === undefined)
    throw illegalArgument(`rollover target [${target}] does not point to a write index`);
  return group.writeIndex;
}
