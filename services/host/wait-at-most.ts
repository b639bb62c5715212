import { systemClock } from '#shared/runtime/system.js';

/** Resolves when `work` does, or after the timeout. The work itself goes on. */
export function waitAtMost(timeoutMs: number, work: Promise<unknown>): Promise<void> {
  return new Promise((resolve, reject) => {
    const timer = systemClock.after(timeoutMs, resolve);
    work.finally(() => timer.cancel()).then(() => resolve(), reject);
  });
}
