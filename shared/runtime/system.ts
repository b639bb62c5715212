import { randomBytes } from 'node:crypto';
import type { Clock, Random } from './runtime.js';

/** Node fires a longer timer at once. */
export const DELAY_MS_MAX = 2 ** 31 - 1;

export const systemClock: Clock = {
  now: () => Date.now(),
  elapsed: () => performance.now(),
  after(delayMs, action) {
    // A node stays alive for its sockets, never for its timers.
    const timeout = setTimeout(action, Math.min(delayMs, DELAY_MS_MAX)).unref();
    return { cancel: () => clearTimeout(timeout) };
  },
};

export const systemRandom: Random = {
  fraction: () => Math.random(),
  uuid: () => randomBytes(16).toString('base64url'),
};
