import type { Committed, IndicesCommitted } from '#proto/internal/master.js';
import type { ClusterState } from '#proto/internal/state.js';
import type { ChangeTimeouts } from '#proto/v1/indices.js';
import { notMaster } from '#shared/errors/common.js';
import type { MasterContext } from './context.js';

const DEFAULT_ACK_TIMEOUT_MS = 30_000;

/** Commits a user's change, and then waits for the nodes to apply it. */
export async function commit(
  { leadership }: MasterContext,
  source: string,
  timeouts: ChangeTimeouts | undefined,
  change: (state: ClusterState) => ClusterState,
): Promise<Committed> {
  const { version } = await leadership.submit(source, change);
  return { version, acknowledged: await leadership.acknowledged(version, ackTimeoutMsOf(timeouts)) };
}

export interface IndicesChange {
  readonly state: ClusterState;
  /** The names that the request's expressions came to. */
  readonly indices: string[];
}

/** For a change whose caller goes on to work with the indices. */
export async function commitIndices(
  context: MasterContext,
  source: string,
  timeouts: ChangeTimeouts | undefined,
  change: (state: ClusterState) => IndicesChange,
): Promise<IndicesCommitted> {
  let indices: string[] = [];
  const committed = await commit(context, source, timeouts, (state) => {
    const changed = change(state);
    indices = changed.indices;
    return changed.state;
  });
  return { ...committed, indices };
}

/** A negative timeout never passes. */
export function ackTimeoutMsOf(timeouts: ChangeTimeouts | undefined): number {
  const timeoutMs = timeouts?.ackTimeoutMs ?? DEFAULT_ACK_TIMEOUT_MS;
  return timeoutMs < 0 ? Infinity : timeoutMs;
}

/** The last committed state. Throws unless this node leads. */
export function leadingState({ leadership, view }: MasterContext): ClusterState {
  if (leadership.state === undefined) throw notMaster(view.localNode.name);
  return leadership.state;
}
