import type { ClusterState } from '#proto/internal/state.js';
import { nodesWithRole } from '#shared/cluster/state.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { forgetFailures, msUntilNextExpiry } from '../allocation/delays.js';
import type { MasterContext } from '../context.js';
import { submitReroute, type Watcher } from './watcher.js';

const WAIT_MS_MIN = 10;

/** Gives waiting copies another chance: when their delay ends, a data node joins, or a deletion frees disk space. */
export class RetryScheduler implements Watcher {
  private timer: Timer | undefined;
  private knownNodes = new Set<string>();
  private indexCount = 0;

  constructor(private readonly context: MasterContext) {}

  observe(state: ClusterState): void {
    const nodes = nodesWithRole(state, 'data').map(({ ephemeralId }) => ephemeralId);
    const hasNewcomer = nodes.some((id) => !this.knownNodes.has(id));
    this.knownNodes = new Set(nodes);
    const hasMoreRoom = hasNewcomer || state.indices.size < this.indexCount;
    this.indexCount = state.indices.size;
    this.schedule(state);
    if (hasMoreRoom && forgetFailures(state) !== state) void submitReroute(this.context, 'more room', forgetFailures);
  }

  reset(): void {
    this.timer?.cancel();
    this.timer = undefined;
    this.knownNodes.clear();
  }

  private schedule(state: ClusterState): void {
    const { clock } = this.context.runtime;
    const waitMs = Math.max(WAIT_MS_MIN, msUntilNextExpiry(state, clock.now()));
    this.timer?.cancel();
    this.timer = waitMs === Infinity ? undefined : clock.after(waitMs, () => void this.wake());
  }

  private async wake(): Promise<void> {
    const fired = this.timer;
    await submitReroute(this.context, 'delay expired');
    // If the timer ran ahead of the wall clock, nothing was committed, and so nothing has set the next one.
    const { state } = this.context.leadership;
    if (this.timer === fired && state !== undefined) this.schedule(state);
  }
}
