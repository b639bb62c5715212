// Closing, opening and blocking change only the state. The coordinator then waits for the writes under way.
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import type { IndexSelector } from '#proto/v1/common.js';
import { type AddBlockRequest, IndexBlock } from '#proto/v1/indices.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { dataStreamOf } from '#shared/cluster/names/index-groups.js';
import { resolveIndices, type SelectorDefaults } from '#shared/cluster/names/index-names.js';
import { withIndices, withSettings } from '#shared/cluster/state.js';
import { illegalArgument, validationFailed } from '#shared/errors/common.js';
import { blockSettings } from '#shared/settings/index-settings.js';
import type { IndicesChange } from '../commit.js';
import { checkDestructive } from './delete-index.js';

const BLOCKS = {
  [IndexBlock.WRITE]: blockSettings.write,
  [IndexBlock.READ]: blockSettings.read,
  [IndexBlock.READ_ONLY]: blockSettings.readOnly,
  [IndexBlock.METADATA]: blockSettings.metadata,
};

export function closeIndices(state: ClusterState, selector: IndexSelector | undefined): IndicesChange {
  return change(state, selector, { ignores: ['data_stream'] }, (index) => {
    checkBlocks(state, index, 'metadata_write');
    const stream = dataStreamOf(state, index.name);
    if (stream?.writeIndex === index) {
      throw illegalArgument(`cannot close the following data stream write indices [${index.name}]`);
    }
    return index.closed ? index : { ...index, closed: true };
  });
}

export function openIndices(state: ClusterState, selector: IndexSelector | undefined): IndicesChange {
  return change(state, selector, { expandWildcards: ['closed'] }, (index) => {
    checkBlocks(state, index, 'metadata_write');
    return index.closed ? { ...index, closed: false } : index;
  });
}

export function addBlock(state: ClusterState, { indices, block }: AddBlockRequest): IndicesChange {
  if (block === IndexBlock.UNSPECIFIED) throw validationFailed('block is missing');
  checkBlocks(state, undefined, 'metadata_write');
  return change(state, indices, {}, (index) => withSettings(index, new Map([[BLOCKS[block].key, 'true']])));
}

function change(
  state: ClusterState,
  selector: IndexSelector | undefined,
  defaults: SelectorDefaults,
  changeOne: (index: IndexState) => IndexState,
): IndicesChange {
  checkDestructive(state, selector);
  const indices = resolveIndices(state, selector, defaults);
  return { state: withIndices(state, indices.map(changeOne)), indices: indices.map(({ name }) => name) };
}
