import type { ClusterState } from '#proto/internal/state.js';
import { hasType } from '#shared/errors/error.js';
import type { MasterContext } from '../context.js';

/** Something that the leader does unasked. */
export interface Watcher {
  /** Called after each commit. */
  observe(state: ClusterState): void;
  /** Called when leadership ends: stops all work, and forgets what it learned. */
  reset(): void;
}

/** The leader reroutes after every change, even an empty one. Never fails: the next leader starts afresh. */
export async function submitReroute(
  context: MasterContext,
  reason: string,
  change = (state: ClusterState): ClusterState => state,
): Promise<void> {
  try {
    await context.leadership.submit(`cluster_reroute (${reason})`, change);
  } catch (error) {
    if (!hasType(error, 'not_master_exception')) context.runtime.log.error({ err: error }, `reroute failed: ${reason}`);
  }
}
