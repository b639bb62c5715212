import type { Node } from '#proto/internal/state.js';
import { notMaster } from '../errors/common.js';
import { asPleiadError, hasType, PleiadError } from '../errors/error.js';
import { isDisconnection } from '../rpc/transport.js';
import type { Clock } from '../runtime/runtime.js';
import type { ClusterView } from './cluster-view.js';

/** A call can fail while the leader stays the same, so a retry does not wait for news for longer than this. */
const RETRY_DELAY_MS = 200;

/**
 * Calls the leader, waiting for one if need be, and calls again if that node no longer leads or cannot be reached.
 * So `call` may be carried out twice. Fails with `master_not_discovered_exception` once `timeoutMs` has passed without
 * a leader to take it; a negative timeout never passes.
 */
export async function callLeader<Result>(
  view: ClusterView,
  clock: Clock,
  timeoutMs: number,
  call: (leader: Node) => Promise<Result>,
): Promise<Result> {
  const deadlineMs = timeoutMs < 0 ? Infinity : clock.elapsed() + timeoutMs;
  let cause: PleiadError | undefined;
  for (;;) {
    const { leader } = view;
    if (leader !== undefined) {
      try {
        return await whileLeading(view, leader, call);
      } catch (error) {
        if (!isDisconnection(error) && !hasType(error, 'not_master_exception')) throw error;
        cause = asPleiadError(error);
      }
    }
    const remainingMs = deadlineMs - clock.elapsed();
    if (remainingMs <= 0) {
      const reason = `no elected master could be reached within [${timeoutMs}ms]`;
      throw new PleiadError(503, 'master_not_discovered_exception', reason, { cause });
    }
    await view.until(() => view.leader?.ephemeralId !== leader?.ephemeralId, Math.min(remainingMs, RETRY_DELAY_MS));
  }
}

/** A frozen leader never answers, so the call is given up as soon as this node stops following it. */
async function whileLeading<Result>(
  view: ClusterView,
  leader: Node,
  call: (leader: Node) => Promise<Result>,
): Promise<Result> {
  let unsubscribe: (() => void) | undefined;
  const deposed = new Promise<never>((_, reject) => {
    unsubscribe = view.subscribe(() => {
      if (view.leader?.ephemeralId !== leader.ephemeralId) reject(notMaster(leader.name));
    });
  });
  try {
    return await Promise.race([call(leader), deposed]);
  } finally {
    unsubscribe?.();
  }
}
