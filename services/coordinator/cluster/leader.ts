// How a coordinator reaches the leader, and the state that the leader has committed.
import { type Committed, MasterServiceDefinition } from '#proto/internal/master.js';
import type { ClusterState } from '#proto/internal/state.js';
import type { Acknowledgement } from '#proto/v1/common.js';
import type { ChangeTimeouts, Freshness } from '#proto/v1/indices.js';
import { callLeader } from '#shared/cluster/leader-call.js';
import type { Service } from '#shared/rpc/service.js';
import type { CoordinatorContext } from '../context.js';
import { waitLimitMs } from './wait-limit.js';

type Master = Service<typeof MasterServiceDefinition>;

export function askLeader<Answer>(
  { runtime, transport, view }: CoordinatorContext,
  masterTimeoutMs: number | undefined,
  ask: (master: Master) => Promise<Answer>,
): Promise<Answer> {
  return callLeader(view, runtime.clock, waitLimitMs(masterTimeoutMs), (leader) =>
    ask(transport.connect(MasterServiceDefinition, leader.transportAddress)),
  );
}

export async function commit(
  context: CoordinatorContext,
  timeouts: ChangeTimeouts | undefined,
  change: (master: Master) => Promise<Committed>,
): Promise<Acknowledgement> {
  const { acknowledged } = await commitFor(context, timeouts, change);
  return { acknowledged };
}

/** Resolves once this node has the change too, acknowledged or not, so that the client's next request meets it. */
export async function commitFor<Answer extends Committed>(
  context: CoordinatorContext,
  timeouts: ChangeTimeouts | undefined,
  change: (master: Master) => Promise<Answer>,
): Promise<Answer> {
  const answer = await askLeader(context, timeouts?.masterTimeoutMs, change);
  await context.view.catchUp(answer.version);
  return answer;
}

export async function freshState(context: CoordinatorContext, freshness: Freshness | undefined): Promise<ClusterState> {
  if (!freshness?.local) {
    const masterTimeoutMs = freshness?.masterTimeoutMs;
    const { version } = await askLeader(context, masterTimeoutMs, (master) =>
      master.currentVersion({ masterTimeoutMs }),
    );
    await context.view.catchUp(version);
  }
  return context.view.state;
}
