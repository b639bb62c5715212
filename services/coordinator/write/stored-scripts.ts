import type { ClusterState } from '#proto/internal/state.js';
import { withStoredScript } from '#shared/cluster/stored-scripts.js';
import { toFailure } from '#shared/errors/error.js';
import type { Bulk } from './bulk.js';

/** Puts the source in place of each stored script that an update names. */
export function resolveScripts(bulk: Bulk, state: ClusterState): void {
  bulk.forEachPending((item, slot) => {
    const { update } = item;
    if (update?.script === undefined) return;
    try {
      bulk.items[slot] = { ...item, update: { ...update, script: withStoredScript(update.script, state) } };
    } catch (error) {
      bulk.fail(slot, toFailure(error));
    }
  });
}
