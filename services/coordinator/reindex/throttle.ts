import type { Cancellation } from '#shared/rpc/service.js';
import type { Clock } from '#shared/runtime/runtime.js';

/** A scroll is kept open through each wait, and may not be kept for ever. */
const WAIT_MS_MAX = 3_600_000;

/** Resolves after the delay, or as soon as it is cancelled or woken. */
export function pause(
  clock: Clock,
  delayMs: number,
  cancellation: Cancellation,
): { over: Promise<void>; wake(): void } {
  let wake = (): void => {};
  const woken = new Promise<void>((resolve) => (wake = resolve));
  const timer = clock.after(delayMs, wake);
  const stopListening = cancellation.onCancel(wake);
  const over = woken.then(() => {
    timer.cancel();
    stopListening();
  });
  return { over, wake };
}

/** Spaces batches out, so that on average no more than `rate` documents start in a second. */
export class Throttle {
  private waitedMs = 0;
  private batch = { startMs: 0, size: 0 };
  private dueMs = 0;
  private waiting: { readonly sinceMs: number; wake(): void } | undefined;

  constructor(
    private readonly clock: Clock,
    private documentsPerSecond: number,
  ) {}

  get rate(): number {
    return this.documentsPerSecond;
  }

  get throttledMs(): number {
    return Math.floor(this.waitedMs + (this.waiting ? this.clock.elapsed() - this.waiting.sinceMs : 0));
  }

  get remainingMs(): number {
    return this.waiting ? Math.max(Math.ceil(this.dueMs - this.clock.elapsed()), 0) : 0;
  }

  /** Notes that a batch starts. Returns the longest that the next may be held back. */
  begin(size: number): number {
    this.batch = { startMs: this.clock.elapsed(), size };
    this.dueMs = this.batch.startMs + this.spacingMs();
    return this.spacingMs();
  }

  /** A higher rate holds at once. A lower one holds from the next batch, as the scroll would not outlast a longer wait. */
  change(rate: number): void {
    this.documentsPerSecond = rate;
    this.dueMs = Math.min(this.dueMs, this.batch.startMs + this.spacingMs());
    this.waiting?.wake();
  }

  /** Resolves when the next batch may start. */
  async wait(cancellation: Cancellation): Promise<void> {
    const { clock } = this;
    while (clock.elapsed() < this.dueMs && !cancellation.cancelled) {
      const sinceMs = clock.elapsed();
      const { over, wake } = pause(clock, this.dueMs - sinceMs, cancellation);
      this.waiting = { sinceMs, wake };
      await over;
      this.waiting = undefined;
      this.waitedMs += clock.elapsed() - sinceMs;
    }
  }

  private spacingMs(): number {
    return Math.min(Math.ceil((1000 * this.batch.size) / this.documentsPerSecond), WAIT_MS_MAX);
  }
}
