import type { ClusterState } from '#proto/internal/state.js';
import { withStoredScript } from '#shared/cluster/stored-scripts.js';
import { tooLarge } from '#shared/errors/common.js';
import { toFailure } from '#shared/errors/error.js';
import type { Bulk } from './bulk.js';

/** Each item gets its own copy of the source. */
const ADDED_CHARS_MAX = 100 << 20;

/** Puts the source in place of each stored script that an update names. */
export function resolveScripts(bulk: Bulk, state: ClusterState): void {
  let addedChars = 0;
  bulk.forEachPending((item, slot) => {
    const { update } = item;
    if (update?.script === undefined) return;
    try {
      if (addedChars > ADDED_CHARS_MAX)
        throw tooLarge(`the stored scripts of one request may take [${ADDED_CHARS_MAX >> 20}mb]`);
      const script = withStoredScript(update.script, state);
      addedChars += script.length - update.script.length;
      bulk.items[slot] = { ...item, update: { ...update, script } };
    } catch (error) {
      bulk.fail(slot, toFailure(error));
    }
  });
}
