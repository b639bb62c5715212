import type { ClusterState } from '#proto/internal/state.js';
import { nodesWithRole } from '#shared/cluster/state.js';
import type { Timer } from '#shared/runtime/runtime.js';
import { forgetFailures, msUntilNextExpiry } from '../allocation/delays.js';
import type { MasterContext } from '../context.js';
import { submitReroute, type Watcher } from './watcher.js';

const WAIT_MS_MIN = 10;

/** Gives waiting copies another chance: when their delay ends, and when a data node joins or restarts. */
export class RetryScheduler implements Watcher {
  private timer: Timer | undefined;
  private knownNodes = new Set<string>();

  constructor(private readonly context: MasterContext) {}

  observe(state: ClusterState): void {
    const nodes = nodesWithRole(state, 'data').map(({ ephemeralId }) => ephemeralId);
    const hasNewcomer = nodes.some((id) => !this.knownNodes.has(id));
    this.knownNodes = new Set(nodes);
    this.schedule(state);
    if (hasNewcomer && forgetFailures(state) !== state) void submitReroute(this.context, 'node joined', forgetFailures);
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
