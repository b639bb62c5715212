import { type Clock, sleep } from '#shared/runtime/runtime.js';

/** Spaces out transfers so that together they keep to a rate. A rate of zero is no limit. */
export class Throttle {
  private freeAtMs = 0;

  constructor(
    private readonly clock: Clock,
    private readonly bytesPerSecond: () => number,
  ) {}

  async pass(bytes: number): Promise<void> {
    const rate = this.bytesPerSecond();
    const nowMs = this.clock.elapsed();
    const startMs = rate > 0 ? Math.max(nowMs, this.freeAtMs) : nowMs;
    this.freeAtMs = rate > 0 ? startMs + (1000 * bytes) / rate : nowMs;
    if (startMs > nowMs) await sleep(this.clock, startMs - nowMs);
  }
}
