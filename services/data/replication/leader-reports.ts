import { ShardStateServiceDefinition } from '#proto/internal/shard_state.js';
import { callLeader } from '#shared/cluster/leader-call.js';
import type { Service } from '#shared/rpc/service.js';
import type { DataContext } from '../context.js';

const CALL_TIMEOUT_MS = 10_000;
const LEADER_WAIT_MS = 2000;
const RESEND_MS = 1000;

export type ShardStateService = Service<typeof ShardStateServiceDefinition>;

/**
 * Tells the leader something until `isSettled`. The leader's answer is never relied on, as it may have been deposed:
 * only a committed state that this node has applied settles anything.
 */
export async function reportUntil(
  { transport, view, runtime }: DataContext,
  isSettled: () => boolean,
  report: (leader: ShardStateService, call: { timeoutMs: number }) => Promise<{ version: number }>,
): Promise<void> {
  while (!isSettled()) {
    try {
      const { version } = await callLeader(view, runtime.clock, LEADER_WAIT_MS, async ({ transportAddress }) => {
        if (isSettled()) return { version: 0 };
        return report(transport.connect(ShardStateServiceDefinition, transportAddress), { timeoutMs: CALL_TIMEOUT_MS });
      });
      await view.catchUp(version);
    } catch (error) {
      runtime.log.debug({ err: error }, 'a report to the elected master failed');
    }
    await view.until(isSettled, RESEND_MS);
  }
}
