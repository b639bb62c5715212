// What a name stands for in a write: an index, an alias's write index, or a data stream's newest index.
import type { ClusterState, IndexState } from '#proto/internal/state.js';
import { Action, type WriteItem } from '#proto/v1/documents.js';
import { checkBlocks } from '#shared/cluster/blocks.js';
import { hasDateMath, resolveDateMath } from '#shared/cluster/names/date-math-names.js';
import { dataStreamOf, indexGroups, writeIndexOf } from '#shared/cluster/names/index-groups.js';
import { illegalArgument, indexNotFound } from '#shared/errors/common.js';
import { type PleiadError, toFailure } from '#shared/errors/error.js';
import { routingThrough } from '../document-routing.js';
import type { Bulk } from './bulk.js';

export interface Destination {
  readonly index: IndexState;
  /** Makes an item one for the index, or throws. Undefined where items are that already. */
  readonly adapt?: (item: WriteItem) => WriteItem;
}

export function destinationOf(state: ClusterState, name: string): Destination {
  const index = writeIndexOf(state, name);
  if (index === undefined) throw indexNotFound(name);
  checkBlocks(state, index, 'write');
  if (state.dataStreams.has(name)) return { index, adapt: (item) => intoStream(item, index) };
  if (index.name !== name) {
    return {
      index,
      adapt: (item) => ({ ...item, index: index.name, routing: routingThrough(index, name, item.routing) }),
    };
  }
  const stream = dataStreamOf(state, name);
  return stream === undefined ? { index } : { index, adapt: (item) => intoBackingIndex(item, stream.name) };
}

export function resolveDatedNames(bulk: Bulk, nowMs: number): void {
  const resolved = new Map<string, string>();
  bulk.forEachPending((item, slot) => {
    if (!hasDateMath(item.index)) return;
    try {
      const index = resolved.get(item.index) ?? resolveDateMath(item.index, nowMs);
      resolved.set(item.index, index);
      bulk.items[slot] = { ...item, index };
    } catch (error) {
      bulk.fail(slot, toFailure(error));
    }
  });
}

/** For an item that says `require_alias`. */
export function faultUnlessAlias(state: ClusterState, name: string): PleiadError | undefined {
  if (indexGroups(state).get(name)?.kind === 'alias') return undefined;
  const reason = `no such index [${name}] and [require_alias] request flag is [true] and [${name}] is not an alias`;
  return indexNotFound(name, reason);
}

function intoStream(item: WriteItem, index: IndexState): WriteItem {
  if (item.action !== Action.CREATE) {
    throw illegalArgument('only write ops with an op_type of create are allowed in data streams');
  }
  if (item.routing !== undefined) {
    throw illegalArgument(
      `index request targeting data stream [${item.index}] specifies a custom routing. ` +
        'target the backing indices directly or remove the custom routing.',
    );
  }
  return { ...item, index: index.name };
}

/** A backing index's documents can be changed, but new ones come through the stream. */
function intoBackingIndex(item: WriteItem, stream: string): WriteItem {
  const instead = `targeting backing indices is disallowed, target corresponding data stream [${stream}] instead`;
  if (item.action === Action.CREATE) throw illegalArgument(`index request with op_type=create ${instead}`);
  if (item.action === Action.INDEX && item.condition?.ifSeqNo === undefined) {
    throw illegalArgument(`index request with op_type=index and no if_primary_term and if_seq_no set ${instead}`);
  }
  return item;
}
