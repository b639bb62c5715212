import type { ClusterView } from '#shared/cluster/cluster-view.js';
import { PleiadError } from '#shared/errors/error.js';

/** Long enough for an election. */
const FIRST_STATE_MS_MAX = 5000;

/** Writes need a leader: without one, a copy that fails could not be taken out of the in-sync set. */
export async function awaitLeader(view: ClusterView, timeoutMs: number): Promise<void> {
  if (await view.until(() => view.leader !== undefined, timeoutMs)) return;
  throw blocked('2/no master');
}

/** Reads need only some state. Before the first, every index would seem to be missing. */
export async function awaitFirstState(view: ClusterView): Promise<void> {
  if (await view.until((state) => state.version > 0, FIRST_STATE_MS_MAX)) return;
  throw blocked('1/state not recovered / initialized');
}

function blocked(block: string): PleiadError {
  return new PleiadError(503, 'cluster_block_exception', `blocked by: [SERVICE_UNAVAILABLE/${block}];`);
}
