import type { Clock, Logger, Runtime, Timer } from '#shared/runtime/runtime.js';
import type { Scheduler } from './scheduler.js';

const EPOCH_MS = Date.UTC(2026, 0, 1);
const CLOCK_SKEW_MS_MAX = 2000;

/** One run of a node. All that wakes its code comes through `after`, so holding that back pauses it, or kills it. */
export class Process {
  isAlive = true;
  readonly runtime: Runtime;
  private held: (() => void)[] | undefined;

  constructor(
    readonly scheduler: Scheduler,
    log: Logger,
  ) {
    const { random } = scheduler;
    const skewMs = random.between(0, CLOCK_SKEW_MS_MAX);
    const clock: Clock = {
      now: () => EPOCH_MS + skewMs + Math.floor(scheduler.nowMs),
      elapsed: () => scheduler.nowMs,
      after: (delayMs, action) => this.after(delayMs, action),
    };
    const uuid = (): string =>
      random
        .between(0, 2 ** 52)
        .toString(36)
        .padStart(22, '_');
    this.runtime = { clock, log, random: { fraction: () => random.fraction(), uuid } };
  }

  after(delayMs: number, action: () => void): Timer {
    let isCancelled = false;
    const wake = (): void => {
      if (!this.isAlive || isCancelled) return;
      if (this.held === undefined) action();
      else this.held.push(wake);
    };
    const timer = this.scheduler.after(delayMs, wake);
    return {
      cancel() {
        isCancelled = true;
        timer.cancel();
      },
    };
  }

  /** Does `work` a little later, as the disk or a worker thread would. */
  later<Result>(typicalMs: number, work: () => Result): Promise<Result> {
    return new Promise<void>((resolve) => this.after(this.scheduler.latency(typicalMs), resolve)).then(work);
  }

  pause(): void {
    this.held ??= [];
  }

  resume(): void {
    for (const wake of this.held ?? []) this.scheduler.after(this.scheduler.latency(0.1), wake);
    this.held = undefined;
  }
}
