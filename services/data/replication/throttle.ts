import { type Clock, sleep } from '#shared/runtime/runtime.js';
import { Serial } from '#shared/runtime/serial.js';

/** A transfer that is waiting notices a new rate, or that it is no longer wanted, within this time. */
const REVIEW_MS = 250;

/** Spaces out transfers so that together they keep to a rate. A rate of zero is no limit. */
export class Throttle {
  private last = { atMs: 0, bytes: 0 };
  private readonly turns = new Serial();

  constructor(
    private readonly clock: Clock,
    private readonly bytesPerSecond: () => number,
  ) {}

  /** Resolves to the milliseconds that the transfer has waited. */
  pass(bytes: number, isWanted: () => boolean): Promise<number> {
    const startMs = this.clock.elapsed();
    return this.turns.run(async () => {
      while (isWanted() && this.waitMs() > 0) await sleep(this.clock, Math.min(this.waitMs(), REVIEW_MS));
      if (isWanted()) this.last = { atMs: this.clock.elapsed(), bytes };
      return Math.floor(this.clock.elapsed() - startMs);
    });
  }

  private waitMs(): number {
    const rate = this.bytesPerSecond();
    return rate > 0 ? Math.floor(this.last.atMs + (1000 * this.last.bytes) / rate - this.clock.elapsed()) : 0;
  }
}
